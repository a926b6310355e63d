title: Repair the past without undoing the present
track: etl
order: 80
driver: dbt
inputs:
  changes: {id: varchar, version: integer, tick: integer, amount: "decimal(18,2)"}
outputs:
  model:
    columns: {id: varchar, version: integer, tick: integer, amount: "decimal(18,2)"}
    key: [id]
source_order: [tick]
generated: 60
starter_fails: a backfill must not replace a newer version
hints:
  - The range is old, and the table is not. What may have happened to an id since the ticks that the backfill reads?
  - A backfill changes which rows are read. It should change nothing about which row wins.
  - Apply the version check on every incremental run. Then look at how the model decides that a run is a backfill, and try it with a range that starts at tick 0.
  - "Jinja takes 0 as false, so write `var('backfill_from', none) is not none`. And end with plain `{% if is_incremental() %}`."
ideas:
  - name: A backfill is a merge, not an overwrite
    assumption: What a repair reads is the truth, so it may replace what the table holds.
  - name: A backfill reads its own range
    assumption: >-
      A backfill is an ordinary run with a longer lookback, and 0 means that none was asked for.
    cases:
      - ordinary runs read only their window
      - a backfill adds the missed rows in its range, both ends included
      - a backfill does not also read the ordinary window
      - a backfill may start and end at tick 0
      - a backfill may reach from below zero to beyond the watermark
      - the first run may be a backfill
stretch: >-
  In `dbt_project/`, run `dbt build --target scratch --vars "{as_of: 2026-03-11}"`, and then the same
  for the 12th. It stops on a straggler. Take that in with the var `backfill_from`.
