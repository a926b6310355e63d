title: Save a batch and its watermark together
track: etl
order: 50
driver: program
function: load
parameters: [upper]
inputs:
  movements: {id: text, tick: integer, cents: integer}
outputs:
  loaded:
    columns: {id: text, tick: integer, cents: integer}
    key: [id, tick]
  checkpoints:
    columns: {watermark: integer}
source_order: [tick]
generated: 100
starter_fails: a kill during the first load leaves all of it or none
hints:
  - Put a finger between any two statements, and ask what the file holds if the process dies there.
  - Swapping the two writes does not help. It trades rows loaded twice for rows never loaded.
  - The rows and the checkpoint must become permanent at the same instant, so there can be only one commit.
  - Remove the first `commit()`. For a load that is also safe beside another, start with `begin immediate`, before reading the watermark.
ideas:
  - name: A load goes on from its watermark
    assumption: The watermark is the last row that was seen, and bounds only grow.
  - name: Data and watermark commit together
    assumption: The program always gets from one statement to the next.
    cases:
      - a kill during the first load leaves all of it or none
      - a kill during a later load leaves all of it or none
      - a kill after several loads leaves all of the last or none
      - a load that cannot read its source changes nothing
stretch: >-
  Load in chunks of at most 100 ticks, each with its own checkpoint, so that a kill loses at most
  one chunk's work.
