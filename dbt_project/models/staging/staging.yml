models:
  - name: stg_movements
    description: One row for each row delivered, repeats and old versions included.
    columns:
      - name: movement_id
        description: Repeats across versions and deliveries.
        data_tests:
          - not_null:
              config: {tags: [full_history]}

  - name: stg_approved_movements
    description: One row for each movement in the newest snapshot that the watermark has reached.
    columns:
      - name: movement_id
        description: The movement that was approved.
        data_tests: [not_null]
