title: Reconcile by key and by value
track: etl
order: 40
driver: dbt
inputs:
  approved: {id: varchar, portfolio: varchar, amount: "decimal(18,2)"}
  published: {id: varchar, portfolio: varchar, amount: "decimal(18,2)"}
outputs:
  model:
    columns: {id: varchar, problem: varchar}
    key: [id]
generated: 60
starter_fails: an id that is only published is unexpected
hints:
  - The starter walks through `approved`. Which ids can it never see? And how many rows does it give for an id that was published twice?
  - Reduce `published` to one row for each id, with a count of its copies. Then `full join` it to `approved`.
  - A `case` takes its first true branch, so test for missing, unexpected, duplicated and mismatched in that order. Tell an absent side by its id, which is never NULL in a real row.
  - "`<>` is never true when a side is NULL. Use `is distinct from` for the portfolio and for the amount."
