title: Compare positions at one logical time
track: recovery
order: 130
driver: dbt
inputs:
  sign_off: {cut_off: timestamp}
  approved: {portfolio: varchar, amount: "decimal(18,2)"}
  movements:
    id: varchar
    version: integer
    portfolio: varchar
    amount: "decimal(18,2)"
    changed_at: timestamp
outputs:
  model:
    columns:
      portfolio: varchar
      approved: "decimal(18,2)"
      published: "decimal(18,2)"
      verdict: varchar
    key: [portfolio]
generated: 60
starter_fails: a movement after the cut-off does not count
hints:
  - The approved amounts speak of the cut-off. Of what time does the starter's side speak?
  - Filter by `changed_at` first, and pick each movement's highest version afterwards. A `where` runs before a `qualify`.
  - A portfolio can be on either side alone, so use a `full join`. A side that is not there is 0, but a sum with an unknown part is not.
  - "`sum` skips NULLs. Keep `count(*) > count(amount)` beside it, and let that decide before you `coalesce` the sum to 0."
