# A job is [id, priority, release_at, duration, units, deadline].
# A result is [id, start_at, finish_at, deadline_met].
cases:
  - name: a job waits until there is room
    steps:
      - replace:
          capacity: [[3]]
          jobs:
            - [a, 0, 0, 5, 2, 99]
            - [b, 1, 0, 3, 2, 99]
      - run: {}
        expect:
          model:
            - [a, 0, 5, true]
            - [b, 5, 8, true]

  - name: jobs that fit together start together
    steps:
      - replace:
          capacity: [[4]]
          jobs:
            - [a, 0, 0, 5, 1, 99]
            - [b, 1, 0, 3, 2, 99]
            - [c, 2, 0, 4, 1, 99]
      - run: {}
        expect:
          model:
            - [a, 0, 5, true]
            - [b, 0, 3, true]
            - [c, 0, 4, true]

  - name: the lowest priority number goes first, whatever its deadline
    steps:
      - replace:
          capacity: [[1]]
          jobs:
            - [a, 10, 0, 1, 1, 20]
            - [b, 9, 0, 2, 1, 30]
            - [c, 0, 0, 3, 1, 99]
      - run: {}
        expect:
          model:
            - [c, 0, 3, true]
            - [b, 3, 5, true]
            - [a, 5, 6, true]

  - name: equal priorities go by deadline
    steps:
      - replace:
          capacity: [[1]]
          jobs:
            - [a, 1, 0, 8, 1, 11]
            - [b, 1, 0, 2, 1, 9]
            - [c, 1, 0, 1, 1, 100]
      - run: {}
        expect:
          model:
            - [b, 0, 2, true]
            - [a, 2, 10, true]
            - [c, 10, 11, true]

  - name: remaining ties go by id, by code point
    steps:
      - replace:
          capacity: [[1]]
          jobs:
            - [a9, 1, 0, 1, 1, 99]
            - [_, 1, 0, 2, 1, 99]
            - [a10, 1, 0, 3, 1, 99]
            - [Z, 1, 0, 4, 1, 99]
            - [z, 1, 0, 1, 1, 99]
      - run: {}
        expect:
          model:
            - [Z, 0, 4, true]
            - [_, 4, 6, true]
            - [a10, 6, 9, true]
            - [a9, 9, 10, true]
            - [z, 10, 11, true]

  - name: having waited longer gives no advantage
    steps:
      - replace:
          capacity: [[1]]
          jobs:
            - [first, 0, 0, 5, 1, 99]
            - [c, 2, 1, 1, 1, 99]
            - [b, 1, 2, 1, 1, 99]
            - [a, 1, 3, 1, 1, 99]
      - run: {}
        expect:
          model:
            - [first, 0, 5, true]
            - [a, 5, 6, true]
            - [b, 6, 7, true]
            - [c, 7, 8, true]

  - name: an urgent job neither interrupts nor starts before its release
    steps:
      - replace:
          capacity: [[1]]
          jobs:
            - [routine, 5, 0, 10, 1, 20]
            - [critical, 0, 1, 1, 1, 2]
      - run: {}
        expect:
          model:
            - [routine, 0, 10, true]
            - [critical, 10, 11, false]

  - name: a job that does not fit is passed over, and nothing is held for it
    steps:
      - replace:
          capacity: [[2]]
          jobs:
            - [running, 5, 0, 3, 1, 99]
            - [large, 0, 1, 1, 2, 99]
            - [small, 9, 2, 10, 1, 99]
      - run: {}
        expect:
          model:
            - [running, 0, 3, true]
            - [small, 2, 12, true]
            - [large, 12, 13, true]

  - name: a job released while another runs starts at once if it fits
    steps:
      - replace:
          capacity: [[2]]
          jobs:
            - [a, 0, 0, 10, 1, 99]
            - [b, 0, 4, 1, 1, 99]
      - run: {}
        expect:
          model:
            - [a, 0, 10, true]
            - [b, 4, 5, true]

  - name: units come back before the jobs released at that instant are taken
    steps:
      - replace:
          capacity: [[2]]
          jobs:
            - [first, 0, 0, 4, 1, 99]
            - [large, 1, 4, 2, 2, 99]
            - [small, 2, 4, 5, 1, 99]
      - run: {}
        expect:
          model:
            - [first, 0, 4, true]
            - [large, 4, 6, true]
            - [small, 6, 11, true]

  - name: a job released at a finish competes with those already waiting
    steps:
      - replace:
          capacity: [[1]]
          jobs:
            - [first, 0, 0, 4, 1, 99]
            - [waiting, 5, 1, 2, 1, 99]
            - [urgent, 0, 4, 1, 1, 99]
      - run: {}
        expect:
          model:
            - [first, 0, 4, true]
            - [urgent, 4, 5, true]
            - [waiting, 5, 7, true]

  - name: jobs that finish together give back their units together
    steps:
      - replace:
          capacity: [[2]]
          jobs:
            - [a, 0, 0, 3, 1, 99]
            - [b, 0, 0, 3, 1, 99]
            - [large, 1, 0, 2, 2, 99]
            - [small, 2, 0, 1, 1, 99]
      - run: {}
        expect:
          model:
            - [a, 0, 3, true]
            - [b, 0, 3, true]
            - [large, 3, 5, true]
            - [small, 5, 6, true]

  - name: the plan goes on after an idle gap
    steps:
      - replace:
          capacity: [[1]]
          jobs:
            - [a, 0, 3, 2, 1, 99]
            - [b, 0, 20, 1, 1, 99]
      - run: {}
        expect:
          model:
            - [a, 3, 5, true]
            - [b, 20, 21, true]

  - name: a job may use the whole capacity
    steps:
      - replace:
          capacity: [[3]]
          jobs:
            - [a, 0, 0, 2, 3, 99]
      - run: {}
        expect:
          model:
            - [a, 0, 2, true]

  - name: a job that is too large is reported, and the rest still run
    steps:
      - replace:
          capacity: [[2]]
          jobs:
            - [huge, 0, 0, 1, 3, 99]
            - [a, 1, 0, 2, 1, 99]
      - run: {}
        expect:
          model:
            - [huge, null, null, false]
            - [a, 0, 2, true]
      - replace:
          capacity: [[2]]
          jobs:
            - [huge, 0, 0, 1, 3, 99]
      - run: {}
        expect:
          model:
            - [huge, null, null, false]

  - name: finishing on the deadline meets it, and a tick later does not
    steps:
      - replace:
          capacity: [[2]]
          jobs:
            - [a, 0, 2, 3, 1, 5]
            - [b, 0, 2, 4, 1, 5]
      - run: {}
        expect:
          model:
            - [a, 2, 5, true]
            - [b, 2, 6, false]

  - name: a job that is sure to be late still takes its turn
    steps:
      - replace:
          capacity: [[1]]
          jobs:
            - [a, 1, 0, 2, 1, 99]
            - [late, 1, 0, 3, 1, 0]
      - run: {}
        expect:
          model:
            - [late, 0, 3, false]
            - [a, 3, 5, true]

  - name: no jobs give an empty plan
    steps:
      - replace:
          capacity: [[1]]
          jobs: []
      - run: {}
        expect:
          model: []

  - name: each run plans the inputs as they are now
    steps:
      - replace:
          capacity: [[1]]
          jobs:
            - [a, 0, 0, 2, 1, 3]
            - [b, 1, 0, 2, 1, 3]
            - [c, 2, 0, 1, 1, 9]
      - run: {}
        expect:
          model:
            - [a, 0, 2, true]
            - [b, 2, 4, false]
            - [c, 4, 5, true]
      - replace:
          capacity: [[2]]
          jobs:
            - [a, 0, 0, 2, 1, 3]
            - [b, 1, 0, 2, 1, 3]
      - run: {}
        expect:
          model:
            - [a, 0, 2, true]
            - [b, 0, 2, true]

  - name: a job may start after every deadline has passed
    steps:
      - replace:
          capacity: [[100]]
          jobs:
            - [a, 0, 86400, 86400, 100, 172800]
            - [b, 1, 86400, 5, 100, 172800]
            - [c, 10, 86400, 1, 1, 172800]
      - run: {}
        expect:
          model:
            - [a, 86400, 172800, true]
            - [b, 172800, 172805, false]
            - [c, 172805, 172806, false]
