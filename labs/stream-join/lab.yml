title: Left-join two streams
track: stream
order: 350
driver: spark
extra: spark
function: match_clicks
parameters: [impressions, clicks]
inputs:
  impressions: {impression_id: string, shown_at: timestamp}
  clicks: {impression_id: string, clicked_at: timestamp}
outputs:
  emitted:
    columns: {impression_id: string, shown_at: timestamp, clicked_at: timestamp}
source_order: [shown_at, clicked_at]
generated: 4
starter_fails: an impression without a click is emitted by the deadline
hints:
  - An inner join never emits an impression that has no click. Change it to a left join, and read what Spark says.
  - Spark needs a watermark on each stream, and a condition that bounds `clicked_at` by `shown_at` at both ends.
  - Each delay must cover its own stream's lag. Neither may be over ten minutes, or the unmatched rows come too late.
  - "Use delays of 2 and 5 minutes, and `.join(clicks, same_id & clicked_at.between(shown_at, shown_at + F.expr('interval 10 minutes')), 'left')`. Select the impression's id, not the click's."
ideas:
  - name: A missing match is known only later
    assumption: An impression without a click can be emitted when it is read.
    cases:
      - an impression without a click is emitted by the deadline
      - an unmatched impression waits for a click that is still in time
      - a quiet stream holds back the unmatched impressions
  - name: The time range bounds the state
    assumption: Watermarks alone let a join forget rows.
    cases:
      - a click matches from the impression's time to ten minutes after
      - old rows leave the state on both sides
  - name: The slower stream sets the watermark
    assumption: Each stream is judged by its own watermark, or only the clicks need one.
    cases:
      - an impression in time is kept, however far ahead the clicks are
      - rows ten minutes behind both streams are dropped
stretch: >-
  No one clicks at night, so the evening's unmatched impressions wait until morning. Design a
  heartbeat row that keeps the watermark moving and can never be taken for a click.
