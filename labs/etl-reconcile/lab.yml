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
ideas:
  - name: Compare by key and by value
    assumption: If the counts and totals agree, the rows agree.
  - name: Copies count
    assumption: An id is published at most once.
    cases:
      - an unexpected id is reported once, however often it was published
      - exact copies are duplicated, and reported once
      - copies that differ are duplicated, and not also mismatched
  - name: NULL is a value too
    assumption: >-
      `<>` finds every difference, or some stand-in can take NULL's place.
    cases:
      - NULL equals NULL
      - NULL differs from a value, on either side
      - NULL is not zero, an empty string or any other stand-in
      - a NULL in one column does not hide a difference in the other
      - a row whose values are NULL is still a row
stretch: >-
  Add a column that names what differs in a mismatched row. Then compare your result with `python
  verify.py reconcile` on two small CSV files.
