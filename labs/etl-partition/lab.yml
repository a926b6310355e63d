title: Replace one day, and only that day
track: etl
order: 30
driver: dbt
inputs:
  movements:
    {movement_id: varchar, business_date: date, portfolio: varchar, amount: "decimal(18,2)"}
outputs:
  model:
    columns:
      {movement_id: varchar, business_date: date, portfolio: varchar, amount: "decimal(18,2)"}
    key: [movement_id, business_date]
source_order: [business_date]
generated: 60
starter_fails: a day that has become empty is cleared
hints:
  - dbt deletes the days that appear in the rows you select. Which days are those when you select no rows?
  - Delete the day that the var names, whatever the source holds. A `pre_hook` can do it, and then no `unique_key` is needed.
  - The table does not exist on the first run, so the hook needs `{% if is_incremental() %}`. Leave it inside dbt's transaction.
  - >-
    `pre_hook="{% if is_incremental() %} delete from {{ this }} where business_date =
    '{{ var('run_date') }}' {% endif %}"`
ideas:
  - name: A run replaces its whole day
    assumption: A day's rows only ever grow, so the rows that a run reads show what to replace.
  - name: Other days are not this run's
    assumption: Days run in order, and an id lives in one day.
    cases:
      - the first run loads only its own day
      - days can run in any order
      - the same day of another month or year is another day, even in the future
      - other days stay as they were, even if the source has changed them
      - a movement that changes day stays in the old one until that is rerun
  - name: A day is a multiset
    assumption: Ids are unique, so equal rows are mistakes.
    cases:
      - an id may repeat within a day and across days
      - identical rows are kept as often as the source has them
      - values are copied exactly, NULLs too
  - name: Delete and insert succeed or fail together
    assumption: Once the day is deleted, the insert is sure to follow.
    cases:
      - a run without its source leaves the table as it was
stretch: >-
  Let one run replace a range of days, with the vars `first_date` and `last_date`, and keep every
  promise for each day in it.
