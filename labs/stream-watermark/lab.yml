title: Count in windows as Spark does
track: stream
order: 300
driver: function
function: count_windows
parameters: [batches, window, delay, mode]
generated: 300
starter_fails: an event behind the watermark counts while its window is open
hints:
  - Spark does not compare an event's own time with the watermark. What does it compare?
  - Each batch has three stages. Drop by the old watermark, count, then close windows by the new one.
  - The new watermark is the largest `ts` so far less the delay, and never falls. Complete mode ignores it altogether.
  - "Skip an event if `mode != 'complete' and end <= watermark`. Then move the watermark. Update emits the groups that were just counted, append removes and emits those with `end <= watermark`, and complete emits all."
ideas:
  - name: A window is late, not an event
    assumption: An event is dropped as soon as its own time is behind the watermark.
    cases:
      - an event behind the watermark counts while its window is open
      - an event is dropped once its window has closed
      - a window that ends exactly at the watermark is closed
  - name: The watermark follows the data, between batches
    assumption: The watermark follows each event, each key or the latest batch.
    cases:
      - a batch cannot make its own events late
      - the watermark never falls
      - one watermark serves every key
      - append emits in the batch that moves the watermark
  - name: The output mode says which rows are emitted
    assumption: The modes differ only in when they emit the same rows.
    cases:
      - update emits running totals, for the groups that received events
      - update emits a group that the same batch closes
      - complete emits everything and drops nothing
      - append never emits a window that is still open
stretch: >-
  Add a parameter `backlog`. When it is true the query never goes idle, so a batch is judged late by
  the watermark of two batches ago and closes windows by that of the last one. Find an input on which
  it changes a count.
