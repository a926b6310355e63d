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
source_order: [tick]
generated: 60
starter_fails: an old version must not replace a newer one
hints:
  - What does the table already hold when the second run starts? dbt replaces a row with whatever you select, newer or not.
  - Select a row only if the table does not have its id at that version or a higher one.
  - "`{{ this }}` is the table. It does not exist on the first run, so read it only inside `{% if is_incremental() %}`."
  - "End with `where not exists (select 1 from {{ this }} as kept where kept.id = latest.id and kept.version >= latest.version)`, inside that `if`."
ideas:
  - name: Versions decide, not arrival
    assumption: Whatever a run reads is newer than what the table holds.
  - name: Every run reads its window, and only that
    assumption: The first build may read everything, and later windows only move forward.
    cases:
      - the first run reads only the window, both ends included
      - a later run catches late rows in its window, and none outside it
      - a higher version outside the window waits until a run reads it
      - an empty window leaves the table as it was
      - an empty first build can be filled later
      - a lookback of zero reads nothing before the watermark
      - the lower bound may be negative
      - an earlier window can be run after a later one
  - name: Copies and reruns are harmless
    assumption: Each row is delivered once, and each window is run once.
    cases:
      - copies and reruns add no rows
  - name: Values pass through untouched
    assumption: Ids are tidy, and amounts are never NULL.
    cases:
      - a newer version may set the amount to NULL, and back
      - ids that differ in case or spaces are different ids
      - an id is plain text, not a pattern or a number
      - amounts keep their sign and every cent
stretch: >-
  Find the shortest lookback that would have lost none of the bank's rows. Start with
  `python verify.py lateness data/deliveries/2026-03-12.parquet --event-time changed_at
  --arrival delivered_at`.
