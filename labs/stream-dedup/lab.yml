title: Drop redeliveries with bounded state
track: stream
order: 340
driver: spark
extra: spark
function: drop_redeliveries
parameters: [payments]
inputs:
  payments: {payment_id: string, amount: "decimal(18,2)", sent_at: timestamp}
outputs:
  emitted:
    columns: {payment_id: string, amount: "decimal(18,2)", sent_at: timestamp}
    key: [payment_id]
source_order: [sent_at]
generated: 4
starter_fails: a payment leaves the state after thirty minutes
hints:
  - The starter emits the right rows. Look at the state column of the timeline.
  - "`dropDuplicates` forgets a key only if the event time is part of it. But these copies differ in their time."
  - "`dropDuplicatesWithinWatermark` ignores the time when it compares, and still forgets. Its delay must cover the gap between copies."
  - "`payments.withWatermark('sent_at', '10 minutes').dropDuplicatesWithinWatermark(['payment_id'])`"
ideas:
  - name: Only the id says what is a copy
    assumption: A copy is equal to its original in every column, the time too.
    cases:
      - a copy with another time is removed
      - payments that differ only in their id are both emitted
  - name: State expires by event time
    assumption: A watermark bounds the state, whatever the key.
    cases: [a payment leaves the state after thirty minutes]
  - name: The delay must cover the gap between copies
    assumption: The delay need only cover how late rows arrive.
    cases:
      - a copy is never emitted, however late it arrives
      - a payment five minutes behind is emitted
stretch: >-
  An operator replays yesterday's file with today's times in `sent_at`. Say what your query does, and
  what the sink would need in order to stay right.
