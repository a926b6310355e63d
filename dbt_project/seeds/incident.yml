# The same rows as in data/incident/, which `straggler recover --example` reads. Times are UTC.
seeds:
  - name: incident_intervals
    description: One row for each interval that the outage of 31 March put in doubt.
    config:
      column_types:
        {interval_id: varchar, expected_rows: bigint, expected_checksum: varchar,
         writers_stopped_at: timestamp, owner: varchar}
    columns:
      - name: interval_id
        description: What one run publishes.
        data_tests: [unique, not_null]
      - {name: expected_rows, description: The rows of a right publication. NULL if not known.}
      - {name: expected_checksum, description: Its checksum. NULL if not known.}
      - {name: writers_stopped_at, description: When they were seen to be gone. NULL if never.}
      - {name: owner, description: The role that answers for it.}

  - name: incident_history
    description: One row for each attempt in the orchestrator's history, as restored to 20:00.
    config:
      column_types: {interval_id: varchar, state: varchar}
    columns:
      - {name: interval_id, description: The interval attempted.}
      - name: state
        description: Only `success` claims a publication.
        data_tests:
          - accepted_values:
              arguments: {values: [success, failed, running, queued, skipped]}

  - name: incident_publications
    description: One row for each look at an interval's destination.
    config:
      column_types:
        {interval_id: varchar, observed_at: timestamp, source: varchar, found: varchar,
         row_count: bigint, checksum: varchar, published_at: timestamp}
    columns:
      - {name: interval_id, description: The interval looked for.}
      - {name: observed_at, description: When the look was taken.}
      - {name: source, description: Where it was taken.}
      - name: found
        description: What was there.
        data_tests:
          - accepted_values:
              arguments: {values: [complete, partial, nothing, unreachable]}
      - {name: row_count, description: The rows that were there.}
      - {name: checksum, description: Their checksum.}
      - {name: published_at, description: When the destination says that they were written.}
