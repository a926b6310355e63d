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
generated: 60
starter_fails: a day that has become empty is cleared
hints:
  - dbt deletes the days that appear in the rows you select. Which days are those when you select no rows?
  - Delete the day that the var names, whatever the source holds. A `pre_hook` can do it, and then no `unique_key` is needed.
  - The table does not exist on the first run, so the hook needs `{% if is_incremental() %}`. Leave it inside dbt's transaction.
  - >-
    `pre_hook="{% if is_incremental() %} delete from {{ this }} where business_date =
    '{{ var('run_date') }}' {% endif %}"`
