title: Keep a table from a stream's running totals
track: stream
order: 310
driver: dbt
inputs:
  updates: {batch_id: bigint, window_start: timestamp, portfolio: varchar, total: "decimal(18,2)"}
outputs:
  model:
    columns: {batch_id: bigint, window_start: timestamp, portfolio: varchar, total: "decimal(18,2)"}
    key: [window_start, portfolio]
source_order: [batch_id]
generated: 60
starter_fails: a running total replaces the one before it
hints:
  - Batch 0 says 10.00 and batch 1 says 15.00, for the same hour and portfolio. How much money moved?
  - Nothing needs adding. For each window and portfolio, choose one row, and let `batch_id` choose it.
  - There are two contests. One is among this run's rows, and the other is between their winner and the row that the table has for that window and portfolio.
  - >-
    Keep `row_number() over (partition by window_start, portfolio order by batch_id desc) = 1`.
    Then, inside `{% if is_incremental() %}`, drop it if `{{ this }}` has the same window and
    portfolio at that batch id or a higher one.
ideas:
  - name: An update is a state, not a change
    assumption: Each row of the stream is more money to add.
    cases:
      - a running total replaces the one before it
      - a batch that comes twice counts once
      - a total may fall, even to zero
  - name: The batch id decides, group by group
    assumption: Batches arrive whole and in order, so the last to arrive is the newest.
    cases:
      - an old batch replayed after a newer one changes nothing
      - a batch that was overtaken still counts where it is the newest
      - the rest of a batch may come in a later run
      - an unchanged total still takes its newer batch id
  - name: Silence means unchanged
    assumption: A batch lists every group, as complete mode does.
    cases:
      - a group that a batch leaves out keeps its total
stretch: >-
  Spark keeps a group for a NULL portfolio, and `=` never matches NULL. Make your model hold one
  row for that group too. What does `unique_key` do with it?
