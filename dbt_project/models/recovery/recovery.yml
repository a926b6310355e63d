models:
  - name: restart_plan
    description: >
      One row for each pending job, planned by the same code as `straggler plan`. Times are minutes
      after the restart. A late job is a finding, so it does not fail the build.
    config:
      # It uses DuckDB's Python API, and dbt-spark runs Python models only on Databricks.
      enabled: "{{ (target.type == 'duckdb') | as_bool }}"
    columns:
      - name: id
        description: The job.
        data_tests: [unique]
      - name: start_at
        description: NULL when the job needs more than the whole capacity.
      - name: finish_at
        description: NULL likewise.
      - name: deadline_met
        description: Whether it finishes by its deadline. False when it cannot run.
        data_tests: [not_null]
