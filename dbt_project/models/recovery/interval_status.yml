models:
  - name: interval_status
    description: >
      One row for each interval in doubt after a restore, classed by the latest look at its
      destination. An unresolved interval is a finding, so it does not fail the build.
    columns:
      - name: interval_id
        description: The interval.
        data_tests: [unique]
      - name: status
        description: Only an `absent` interval may be rerun.
        data_tests:
          - accepted_values:
              arguments: {values: [confirmed, absent, unresolved]}
      - name: finding
        description: >
          The reason for the status. It tells missing data from a missing confirmation and from a
          partial publication. docs/recover.md lists the values.
      - {name: claimed, description: Whether the history has a successful attempt.}
      - {name: found, description: What the latest look found. NULL if nobody looked.}
      - {name: observed_at, description: When that look was taken.}
      - {name: source, description: Where it was taken.}
      - {name: row_count, description: The rows that it counted.}
      - {name: checksum, description: The checksum that it took.}
      - {name: published_at, description: When the destination says that they were written.}
      - {name: expected_rows, description: The rows of a right publication.}
      - {name: expected_checksum, description: Its checksum.}
      - {name: writers_stopped_at, description: An empty destination counts only after this.}
