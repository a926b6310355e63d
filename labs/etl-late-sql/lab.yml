title: Merge late changes by version
track: etl
order: 20
driver: dbt
inputs:
  changes: {id: varchar, version: integer, tick: integer, amount: "decimal(18,2)"}
outputs:
  model:
    columns: {id: varchar, version: integer, tick: integer, amount: "decimal(18,2)"}
    key: [id]
generated: 60
starter_fails: an old version must not replace a newer one
hints:
  - What does the table already hold when the second run starts? dbt replaces a row with whatever you select, newer or not.
  - Select a row only if the table does not have its id at that version or a higher one.
  - "`{{ this }}` is the table. It does not exist on the first run, so read it only inside `{% if is_incremental() %}`."
  - "End with `where not exists (select 1 from {{ this }} as kept where kept.id = latest.id and kept.version >= latest.version)`, inside that `if`."
