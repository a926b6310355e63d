title: Read a window that catches late rows
track: etl
order: 10
driver: function
function: inspect_example
parameters: [rows, watermark, lookback, upper]
generated: 250
starter_fails: each id comes with its version
hints:
  - The result needs a third key, `versions`, with one number for each entry of `ids`.
  - An id can have several rows. Only those in the window count, and the last one is not always the highest version.
  - Keep a dict from id to the highest version seen so far, and fill it from the rows in the window.
  - "For each row in the window: `highest[id] = max(version, highest.get(id, version))`. Then `versions` is `[highest[id] for id in ids]`."
