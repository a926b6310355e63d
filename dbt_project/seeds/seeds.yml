seeds:
  - name: pending_jobs
    description: One row for each job that is waiting after an outage. Times are in minutes.
    config:
      column_types:
        {id: varchar, priority: integer, release_at: integer, duration: integer, units: integer,
         deadline: integer}
    columns:
      - name: id
        description: The job.
        data_tests: [unique]
      - {name: priority, description: Lower is more urgent.}
      - {name: release_at, description: Its earliest start.}
      - {name: duration, description: More capacity does not shorten it.}
      - {name: units, description: The capacity that it holds from start to finish.}
      - {name: deadline, description: Met when the job finishes by then.}

  - name: capacity
    description: One row, with the units that all jobs share.
    config:
      column_types: {units: integer}
    columns:
      - name: units
        description: The capacity.
        data_tests: [not_null]
