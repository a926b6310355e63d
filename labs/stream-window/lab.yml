title: Choose a watermark and an output mode
track: stream
order: 330
driver: spark
extra: spark
function: count_payments
parameters: [payments]
inputs:
  payments: {shop: string, paid_at: timestamp}
outputs:
  emitted:
    columns: {window_start: timestamp, window_end: timestamp, shop: string, payments: bigint}
    key: [window_start, shop]
source_order: [paid_at]
generated: 4
starter_fails: closed windows leave the state
hints:
  - Which output mode emits a group once, when it can no longer change?
  - That mode needs a watermark on the column that the window is made from, set before the grouping.
  - The delay must be at least as long as a payment may lag, and no longer than the report can wait.
  - "Put `.withWatermark('paid_at', '5 minutes')` before `groupBy`, and use `outputMode('append')`."
ideas:
  - name: The output mode follows from the reader's need
    assumption: Any mode will do, as long as the last count is right.
    cases:
      - a window is emitted once, with its final count
      - closed windows leave the state
  - name: The delay trades loss against waiting
    assumption: A longer delay is always safer, or a shorter one only quicker.
    cases:
      - a payment five minutes behind is counted
      - a window is out eight minutes after its end
  - name: Only a closed window drops events
    assumption: A watermark drops every event that is behind it, or none.
    cases:
      - a payment for an open window counts, however far behind
      - a payment for a closed window is dropped
stretch: >-
  The shop owners now want a live count as well, corrected as payments come in. Which mode gives it,
  what must its sink do, and does the eight-minute limit on the delay still apply?
