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
generated: 60
starter_fails: a backfill must not replace a newer version
hints:
  - The range is old, and the table is not. What may have happened to an id since the ticks that the backfill reads?
  - A backfill changes which rows are read. It should change nothing about which row wins.
  - Apply the version check on every incremental run. Then look at how the model decides that a run is a backfill, and try it with a range that starts at tick 0.
  - "Jinja takes 0 as false, so write `var('backfill_from', none) is not none`. And end with plain `{% if is_incremental() %}`."
