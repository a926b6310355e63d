packages:
  - local: ../../../../dbt_project/packages/straggler
