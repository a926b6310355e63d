models:
  - name: run_ledger
    description: >
      One row for each run and event. Each is written in the transaction of the work that it
      records, and the latest `merged` row holds the watermark.
    columns:
      - name: run_number
        description: Counts the merges, from 1.
      - name: event
        description: "`merged`, then `checked` for stragglers, then `published`."
        data_tests:
          - accepted_values:
              arguments: {values: [merged, checked, published]}
      - name: mode
        description: "`full` (all history), `incremental` or `backfill`."
      - name: as_of
        description: The run saw rows with `delivered_at` up to here.
      - name: lookback_hours
        description: The lookback in force.
      - name: window_start
        description: The run merged rows with `changed_at` from here. NULL means no limit.
      - name: unchecked_from
        description: Deliveries from here on were searched for stragglers. NULL means all.
      - name: watermark
        description: The newest `delivered_at` that has been merged.
      - name: rows_before_watermark
        description: How many delivered rows were older than that. A change means backdated rows.

  - name: run_window
    description: >
      One row: the bounds of the current run, as `run_ledger` describes them, and the vars that
      they came from.
    columns:
      - name: requested_as_of
        description: The var `as_of`, if it was given.
      - name: backfill_from
        description: The var `backfill_from`, if it was given.
      - name: lookback_hours
        description: The var `lookback`. Never NULL, so being unique makes this the only row.
        data_tests: [unique]

  - name: dirty_days
    description: >
      One row for each business date whose positions are out of date. The merge adds to it, and
      publishing empties it.
    columns:
      - name: business_date
        description: A day that a changed movement left or joined.
        data_tests: [unique]

  - name: delivery_files
    description: One row for each delivery file that has passed its checks.
    columns:
      - name: file_name
        description: Its name, without the folder.
        data_tests: [unique]
      - name: size_bytes
        description: With `modified_at`, tells when the file must be checked again.
      - name: modified_at
        description: The file's own modification time.
      - name: first_delivered_at
        description: Its earliest `delivered_at`.
      - name: seen_after_run
        description: The latest run when it was checked. It is read until a later one is published.
