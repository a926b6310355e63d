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
generated: 60
starter_fails: a delete leaves a tombstone
hints:
  - When an old version of a deleted id arrives, what is there in the table to compare it with?
  - A tombstone is a version like any other. It wins or loses by its number, and if it wins it is stored.
  - The right model never tests `is_deleted`. It only copies the column.
  - Remove the `post_hook`, and `is_deleted` from the `order by` and the `where`. Hiding deleted ids is for whoever reads the table.
