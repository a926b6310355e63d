title: Keep daily totals right through corrections
track: etl
order: 70
driver: dbt
inputs:
  movements: {id: varchar, business_date: date, amount: "decimal(18,2)"}
  changes: {id: varchar, old_date: date, new_date: date}
outputs:
  model:
    columns: {business_date: date, movement_count: integer, total: "decimal(18,2)"}
    key: [business_date]
generated: 60
starter_fails: a correction that changes the day updates both days
hints:
  - A movement goes from Monday to Tuesday. How many totals change?
  - The touched days are the old dates as well as the new ones. Then think about a touched day that has no movements left.
  - "`unique_key` replaces only the days that you select, and an emptied day gives no row. Delete the touched days in a `pre_hook`, as in `etl-partition`."
  - >-
    A hook can read a source too: `delete from {{ this }} where business_date in (select
    unnest([old_date, new_date]) from {{ source('raw', 'changes') }})`, inside
    `{% if is_incremental() %}`.
