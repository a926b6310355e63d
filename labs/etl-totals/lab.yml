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
source_order: [business_date]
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
ideas:
  - name: A correction touches the day that it leaves
    assumption: Only the day that a movement is in now can have changed.
  - name: Total a touched day afresh
    assumption: A total can be kept right by adding each change to it.
    cases:
      - a touched day is totalled from all of its movements
      - repeated changes and reruns count nothing twice
      - a day whose movements add up to zero keeps its row
  - name: Untouched days are left alone
    assumption: Recomputing more days than asked does no harm.
    cases:
      - the first run totals only the touched days
      - an untouched day keeps its total, whatever the source now holds
stretch: >-
  Keep the totals by day and portfolio, where a correction may change either or both. Which groups
  does it touch?
