title: Read a window that catches late rows
track: etl
order: 10
driver: function
function: inspect_example
parameters: [rows, watermark, lookback, upper]
source_order: [tick]
generated: 250
starter_fails: each id comes with its version
hints:
  - The result needs a third key, `versions`, with one number for each entry of `ids`.
  - An id can have several rows. Only those in the window count, and the last one is not always the highest version.
  - Keep a dict from id to the highest version seen so far, and fill it from the rows in the window.
  - "For each row in the window: `highest[id] = max(version, highest.get(id, version))`. Then `versions` is `[highest[id] for id in ids]`."
ideas:
  - name: The highest version in the window wins
    assumption: The row with the latest tick, or the last in the list, is the newest.
  - name: A window includes both of its ends
    assumption: >-
      A row exactly on a bound belongs to some other run, or bounds are never zero or negative.
    cases:
      - both ends of the window are included
      - a version in the window is read, even if it also lies outside
      - a higher version outside the window is not read
      - an empty window still has its bounds
      - the lower bound may be negative
      - the whole window may be negative
      - a lookback of zero is allowed
      - upper may equal the watermark
  - name: Bounds that make no sense are refused
    assumption: Whoever calls has checked the bounds.
    cases:
      - a negative lookback is refused
      - an upper bound behind the watermark is refused
      - bad bounds are refused even with no rows
  - name: A rerun changes nothing
    assumption: A function may reorder or keep what it was given.
    cases:
      - a repeated row changes nothing
      - the caller's rows stay as they were
      - one call does not affect the next
stretch: >-
  Write a second function that, given every row and a list of past windows, returns the rows that no
  window read. That is a reconciliation in miniature.
