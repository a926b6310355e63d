title: Keep deleted rows deleted
track: etl
order: 60
driver: dbt
inputs:
  delivery: {id: varchar, version: integer, amount: "decimal(18,2)", is_deleted: boolean}
outputs:
  model:
    columns: {id: varchar, version: integer, amount: "decimal(18,2)", is_deleted: boolean}
    key: [id]
source_order: [version]
generated: 60
starter_fails: a delete leaves a tombstone
hints:
  - When an old version of a deleted id arrives, what is there in the table to compare it with?
  - A tombstone is a version like any other. It wins or loses by its number, and if it wins it is stored.
  - The right model never tests `is_deleted`. It only copies the column.
  - Remove the `post_hook`, and `is_deleted` from the `order by` and the `where`. Hiding deleted ids is for whoever reads the table.
ideas:
  - name: A delete is a version like any other
    assumption: A deleted row can be forgotten, since nothing older will come.
  - name: Only the flag deletes
    assumption: An id that is absent, or has no amount, has been deleted.
    cases:
      - an id that is absent from a delivery is left alone
      - only the flag makes a delete, whatever the amount
  - name: Copies and reruns are harmless
    assumption: Each row is delivered once, to a table that already has rows.
    cases:
      - copies and reruns add no rows
      - an empty first build can be filled later, from version 0
stretch: >-
  Tombstones pile up. Say what the source would have to promise before one could be removed, and
  write the query that finds those that can go.
