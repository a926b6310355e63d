title: Plan a restart on limited capacity
track: recovery
order: 100
driver: dbt
inputs:
  jobs:
    id: varchar
    priority: integer
    release_at: integer
    duration: integer
    units: integer
    deadline: integer
  capacity: {units: integer}
outputs:
  model:
    columns: {id: varchar, start_at: integer, finish_at: integer, deadline_met: boolean}
    key: [id]
generated: 30
starter_fails: a job waits until there is room
hints:
  - Simulate. Keep the time, the jobs that have not started, and the finish time and units of those that are running.
  - "At each instant do three things in order: take back the units of finished jobs, start what fits, move the clock."
  - Sort the waiting jobs once, by `(priority, deadline, id)`. When one is not released or does not fit, go on to the next. Leave out jobs larger than the capacity, or the loop never ends.
  - The next instant is the smallest finish or release that is later than now. While a job waits there always is one.
