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
generated: 100
starter_fails: a kill during the first load leaves all of it or none
hints:
  - Put a finger between any two statements, and ask what the file holds if the process dies there.
  - Swapping the two writes does not help. It trades rows loaded twice for rows never loaded.
  - The rows and the checkpoint must become permanent at the same instant, so there can be only one commit.
  - Remove the first `commit()`. For a load that is also safe beside another, start with `begin immediate`, before reading the watermark.
