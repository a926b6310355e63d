# An interval is [id, checksum, stopped_at], and a look [id, seen_at, seen_in, found, checksum].
# A result is [id, status, claimed, found, seen_at, seen_in].
cases:
  - name: a publication counts, whatever the restored history says
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, 2026-03-31 21:40:00]
            - [c, 9f, 2026-03-31 21:40:00]
          history:
            - [a, queued]
            - [b, success]
          looks:
            - [a, 2026-03-31 21:45:00, bucket, complete, 9f]
            - [b, 2026-03-31 21:45:00, bucket, complete, 9f]
            - [c, 2026-03-31 21:46:00, catalog, complete, 9f]
      - run: {}
        expect:
          model:
            - [a, confirmed, false, complete, 2026-03-31 21:45:00, bucket]
            - [b, confirmed, true, complete, 2026-03-31 21:45:00, bucket]
            - [c, confirmed, false, complete, 2026-03-31 21:46:00, catalog]

  - name: nothing there after the writers stopped is absent
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, 2026-03-31 21:40:00]
            - [c, 9f, 2026-03-31 21:40:00]
            - [d, 9f, 2026-03-31 21:40:00]
            - [e, 9f, 2026-03-31 21:40:00]
            - [f, 9f, 2026-03-31 21:40:00]
          history:
            - [a, failed]
            - [b, running]
            - [b, queued]
          looks:
            - [a, 2026-03-31 21:45:00, bucket, nothing, null]
            - [b, 2026-03-31 21:45:00, bucket, nothing, null]
            - [c, 2026-03-31 21:40:01, bucket, nothing, null]
            - [d, 2026-04-01 06:00:00, bucket, nothing, null]
            - [e, 2026-03-31 21:45:00, bucket, nothing, 9f]
            - [f, 2026-03-31 21:45:00, bucket, nothing, 7c]
      - run: {}
        expect:
          model:
            - [a, absent, false, nothing, 2026-03-31 21:45:00, bucket]
            - [b, absent, false, nothing, 2026-03-31 21:45:00, bucket]
            - [c, absent, false, nothing, 2026-03-31 21:40:01, bucket]
            - [d, absent, false, nothing, 2026-04-01 06:00:00, bucket]
            - [e, absent, false, nothing, 2026-03-31 21:45:00, bucket]
            - [f, absent, false, nothing, 2026-03-31 21:45:00, bucket]

  - name: a success with nothing published is unresolved
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
          history:
            - [a, success]
          looks:
            - [a, 2026-03-31 21:45:00, bucket, nothing, null]
      - run: {}
        expect:
          model:
            - [a, unresolved, true, nothing, 2026-03-31 21:45:00, bucket]

  - name: one success among several attempts is a claim
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, 2026-03-31 21:40:00]
          history:
            - [a, failed]
            - [a, success]
            - [a, running]
            - [b, success]
            - [b, success]
          looks:
            - [a, 2026-03-31 21:45:00, bucket, nothing, null]
            - [b, 2026-03-31 21:45:00, bucket, complete, 9f]
      - run: {}
        expect:
          model:
            - [a, unresolved, true, nothing, 2026-03-31 21:45:00, bucket]
            - [b, confirmed, true, complete, 2026-03-31 21:45:00, bucket]

  - name: a partial publication is unresolved
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, 2026-03-31 21:40:00]
          looks:
            - [a, 2026-03-31 21:45:00, bucket, partial, 9f]
            - [b, 2026-03-31 21:45:00, bucket, partial, null]
      - run: {}
        expect:
          model:
            - [a, unresolved, false, partial, 2026-03-31 21:45:00, bucket]
            - [b, unresolved, false, partial, 2026-03-31 21:45:00, bucket]

  - name: a destination that nobody observed is unresolved
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, 2026-03-31 21:40:00]
            - [c, 9f, 2026-03-31 21:40:00]
          history:
            - [a, success]
            - [b, failed]
      - run: {}
        expect:
          model:
            - [a, unresolved, true, null, null, null]
            - [b, unresolved, false, null, null, null]
            - [c, unresolved, false, null, null, null]

  - name: a publication with another checksum is unresolved
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, 2026-03-31 21:40:00]
            - [c, "9_", 2026-03-31 21:40:00]
            - [d, 9f, 2026-03-31 21:40:00]
          history:
            - [a, success]
          looks:
            - [a, 2026-03-31 21:45:00, bucket, complete, 7c]
            - [b, 2026-03-31 21:45:00, bucket, complete, 9F]
            - [c, 2026-03-31 21:45:00, bucket, complete, 9f]
            - [d, 2026-03-31 21:45:00, bucket, complete, "9%"]
      - run: {}
        expect:
          model:
            - [a, unresolved, true, complete, 2026-03-31 21:45:00, bucket]
            - [b, unresolved, false, complete, 2026-03-31 21:45:00, bucket]
            - [c, unresolved, false, complete, 2026-03-31 21:45:00, bucket]
            - [d, unresolved, false, complete, 2026-03-31 21:45:00, bucket]

  - name: an unknown checksum matches nothing
    steps:
      - replace:
          intervals:
            - [a, null, 2026-03-31 21:40:00]
            - [b, null, 2026-03-31 21:40:00]
            - [c, 9f, 2026-03-31 21:40:00]
            - [d, null, 2026-03-31 21:40:00]
          looks:
            - [a, 2026-03-31 21:45:00, bucket, complete, null]
            - [b, 2026-03-31 21:45:00, bucket, complete, 9f]
            - [c, 2026-03-31 21:45:00, bucket, complete, null]
            - [d, 2026-03-31 21:45:00, bucket, nothing, null]
      - run: {}
        expect:
          model:
            - [a, unresolved, false, complete, 2026-03-31 21:45:00, bucket]
            - [b, unresolved, false, complete, 2026-03-31 21:45:00, bucket]
            - [c, unresolved, false, complete, 2026-03-31 21:45:00, bucket]
            - [d, absent, false, nothing, 2026-03-31 21:45:00, bucket]

  - name: an empty look proves nothing until the writers have stopped
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, 2026-03-31 21:40:00]
            - [c, 9f, 2026-03-31 21:40:00]
          looks:
            - [a, 2026-03-31 21:30:00, bucket, nothing, null]
            - [b, 2026-03-31 21:40:00, bucket, nothing, null]
            - [c, 2026-03-30 23:00:00, bucket, nothing, null]
      - run: {}
        expect:
          model:
            - [a, unresolved, false, nothing, 2026-03-31 21:30:00, bucket]
            - [b, unresolved, false, nothing, 2026-03-31 21:40:00, bucket]
            - [c, unresolved, false, nothing, 2026-03-30 23:00:00, bucket]

  - name: writers that nobody saw stop may still be writing
    steps:
      - replace:
          intervals:
            - [a, 9f, null]
          looks:
            - [a, 2026-03-31 21:45:00, bucket, nothing, null]
      - run: {}
        expect:
          model:
            - [a, unresolved, false, nothing, 2026-03-31 21:45:00, bucket]

  - name: a publication needs no stopped writers
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, null]
          looks:
            - [a, 2026-03-31 21:05:00, bucket, complete, 9f]
            - [b, 2026-03-31 21:45:00, bucket, complete, 9f]
      - run: {}
        expect:
          model:
            - [a, confirmed, false, complete, 2026-03-31 21:05:00, bucket]
            - [b, confirmed, false, complete, 2026-03-31 21:45:00, bucket]

  - name: only the latest look counts
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, 2026-03-31 21:40:00]
            - [c, 9f, 2026-03-31 21:40:00]
          looks:
            - [a, 2026-03-31 21:50:00, bucket, complete, 9f]
            - [a, 2026-03-31 21:45:00, replica, nothing, null]
            - [a, 2026-03-30 23:00:00, replica, partial, null]
            - [b, 2026-03-31 21:05:00, replica, complete, 9f]
            - [b, 2026-03-31 21:50:00, bucket, nothing, null]
            - [c, 2026-03-31 21:05:00, bucket, complete, 9f]
            - [c, 2026-03-31 21:50:00, bucket, complete, null]
      - run: {}
        expect:
          model:
            - [a, confirmed, false, complete, 2026-03-31 21:50:00, bucket]
            - [b, absent, false, nothing, 2026-03-31 21:50:00, bucket]
            - [c, unresolved, false, complete, 2026-03-31 21:50:00, bucket]

  - name: a destination that cannot be reached is unresolved
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - [b, 9f, 2026-03-31 21:40:00]
            - [c, 9f, 2026-03-31 21:40:00]
          looks:
            - [a, 2026-03-31 21:45:00, bucket, unreachable, null]
            - [b, 2026-03-31 21:45:00, bucket, nothing, null]
            - [b, 2026-03-31 21:50:00, bucket, unreachable, null]
            - [c, 2026-03-31 21:45:00, bucket, unreachable, 9f]
      - run: {}
        expect:
          model:
            - [a, unresolved, false, unreachable, 2026-03-31 21:45:00, bucket]
            - [b, unresolved, false, unreachable, 2026-03-31 21:50:00, bucket]
            - [c, unresolved, false, unreachable, 2026-03-31 21:45:00, bucket]

  - name: each run classes just the intervals that are listed then
    steps:
      - replace:
          intervals:
            - [a, 9f, 2026-03-31 21:40:00]
            - ["_", 9f, 2026-03-31 21:40:00]
          history:
            - [A, success]
            - ["%", success]
          looks:
            - [A, 2026-03-31 21:45:00, bucket, complete, 9f]
            - ["%", 2026-03-31 21:45:00, bucket, complete, 9f]
      - run: {}
        expect:
          model:
            - [a, unresolved, false, null, null, null]
            - ["_", unresolved, false, null, null, null]
      - replace:
          intervals:
            - [A, 9f, 2026-03-31 21:40:00]
      - run: {}
        expect:
          model:
            - [A, confirmed, true, complete, 2026-03-31 21:45:00, bucket]
