title: Change a query that has a checkpoint
track: stream
order: 360
driver: spark
extra: spark
function: release
parameters: [spark, folders, change]
settings: {also_returns: keep_checkpoint, own_trigger: true}
inputs:
  payments: &payment {shop: string, method: string, amount: bigint, paid_at: timestamp}
  online: *payment
  ledger: *payment
outputs:
  totals:
    columns: {window_start: timestamp, shop: string, total: bigint}
    key: [window_start, shop]
  totals_by_shop_and_method:
    columns: {window_start: timestamp, shop: string, method: string, total: bigint}
    key: [window_start, shop, method]
  totals_by_method:
    columns: {window_start: timestamp, method: string, total: bigint}
    key: [window_start, method]
  largest_payments:
    columns: {window_start: timestamp, shop: string, largest: bigint}
    key: [window_start, shop]
source_order: [paid_at]
generated: 4
starter_fails: "no_refunds: a filter on payments that were already counted"
hints:
  - Make one change at a time. The timeline shows your job from a new checkpoint first, and then from the old one.
  - The checkpoint holds a sum for each open window and shop, and the names of the files that were read. Are both still true for the changed job?
  - That Spark restarts proves little. It compares the types in the state and the number of sources, never their meaning.
  - "`drain` is `.trigger(availableNow=True)` on the writer, and `throttle` is `.option('maxFilesPerTrigger', 1)` on the reader. Keep the checkpoint for those two and `no_tests`. With `union` for `add_feed`, all the rest need a new one."
ideas:
  - name: A restart without an error can still be wrong
    assumption: If Spark accepts the checkpoint, the totals are right.
    cases:
      - "no_refunds: a filter on payments that were already counted"
      - "by_method: another grouping key of the same type"
      - "largest: another aggregate of the same type"
      - "move: another folder for the source"
  - name: The checkpoint fixes the shape of the state and the sources
    assumption: Spark adapts the saved state to the new query.
    cases: ["add_method: one more grouping key", "add_feed: a second source"]
  - name: What leaves the state true needs no rebuild
    assumption: Every change needs a new checkpoint.
    cases:
      - "no_tests: a filter on payments that have not come yet"
      - "drain: another trigger"
      - "throttle: a rate limit"
stretch: >-
  Make `add_feed` keep its checkpoint, by reading both folders as one source. The grader restarts
  whatever you write, so it will tell you whether that worked.
