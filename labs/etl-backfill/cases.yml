# Each new setting of the vars costs dbt a parse, so the cases share five.
cases:
  - name: ordinary runs read only their window
    steps:
      - deliver: {changes: [[a, 1, 7, 1.00], [b, 1, 8, 2.00], [c, 1, 12, 3.00], [d, 1, 13, 4.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12}
        expect: {model: [[b, 1, 8, 2.00], [c, 1, 12, 3.00]]}
      - run: {watermark: 13, lookback: 0, upper: 13}
        expect: {model: [[b, 1, 8, 2.00], [c, 1, 12, 3.00], [d, 1, 13, 4.00]]}

  - name: ordinary runs keep the higher version
    steps:
      - deliver: {changes: [[a, 2, 9, 1.00], [b, 1, 9, 2.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12}
        expect: {model: [[a, 2, 9, 1.00], [b, 1, 9, 2.00]]}
      - deliver: {changes: [[a, 1, 13, 3.00], [b, 2, 13, 4.00]]}
      - run: {watermark: 13, lookback: 0, upper: 13}
        expect: {model: [[a, 2, 9, 1.00], [b, 2, 13, 4.00]]}

  - name: a backfill adds the missed rows in its range, both ends included
    steps:
      - deliver: {changes: [[z, 1, 9, 9.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12}
        expect: {model: [[z, 1, 9, 9.00]]}
      - deliver: {changes: [[a, 1, 2, 1.00], [b, 1, 3, 2.00], [c, 1, 5, 3.00], [d, 1, 6, 4.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[b, 1, 3, 2.00], [c, 1, 5, 3.00], [z, 1, 9, 9.00]]}

  - name: a backfill must not replace a newer version
    steps:
      - deliver: {changes: [[a, 1, 4, 10.00], [a, 2, 9, 20.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12}
        expect: {model: [[a, 2, 9, 20.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[a, 2, 9, 20.00]]}

  - name: a backfill applies a missed correction, even one with an earlier tick
    steps:
      - deliver: {changes: [[a, 9, 9, 10.00], [b, 1, 9, 20.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12}
        expect: {model: [[a, 9, 9, 10.00], [b, 1, 9, 20.00]]}
      - deliver: {changes: [[a, 10, 4, 15.00], [b, 2, 4, null]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[a, 10, 4, 15.00], [b, 2, 4, null]]}

  - name: a backfill does not also read the ordinary window
    steps:
      - run: {watermark: 10, lookback: 2, upper: 12}
        expect: {model: []}
      - deliver: {changes: [[a, 1, 4, 1.00], [a, 2, 9, 2.00], [b, 1, 11, 3.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[a, 1, 4, 1.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12}
        expect: {model: [[a, 2, 9, 2.00], [b, 1, 11, 3.00]]}

  - name: a backfill may start and end at tick 0
    steps:
      - deliver: {changes: [[a, 1, -1, 1.00], [b, 1, 0, 2.00], [c, 1, 1, 3.00], [d, 1, 9, 4.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12}
        expect: {model: [[d, 1, 9, 4.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 0, backfill_to: 0}
        expect: {model: [[b, 1, 0, 2.00], [d, 1, 9, 4.00]]}

  - name: a backfill may reach from below zero to beyond the watermark
    steps:
      - deliver: {changes: [[a, 1, -2, 1.00], [b, 1, -1, 2.00], [c, 1, 12, 3.00], [d, 1, 13, 4.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: -1, backfill_to: 12}
        expect: {model: [[b, 1, -1, 2.00], [c, 1, 12, 3.00]]}

  - name: the first run may be a backfill
    steps:
      - deliver: {changes: [[a, 1, 2, 1.00], [b, 1, 4, 2.00], [c, 1, 9, 3.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[b, 1, 4, 2.00]]}

  - name: within a backfill the highest version wins, whatever its tick or amount
    steps:
      - deliver: {changes: [[a, 1, 5, 1.00], [a, 3, 3, null], [a, 2, 4, 2.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[a, 3, 3, null]]}

  - name: copies and a repeated backfill add no rows
    steps:
      - deliver: {changes: [[a, 1, 4, 1.00], [a, 1, 4, 1.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[a, 1, 4, 1.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[a, 1, 4, 1.00]]}

  - name: a backfill removes nothing, even if the source has discarded it
    steps:
      - deliver: {changes: [[a, 1, 4, 1.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[a, 1, 4, 1.00]]}
      - replace: {changes: []}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect: {model: [[a, 1, 4, 1.00]]}

  - name: ids, version 0 and amounts are copied exactly
    steps:
      - deliver: {changes: [[a, 1, 9, -0.01], ["b%", 1, 9, 1.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12}
        expect: {model: [[a, 1, 9, -0.01], ["b%", 1, 9, 1.00]]}
      - deliver: {changes: [[A, 0, 4, 9999999999999999.99], ["a ", 0, 4, 0.00]]}
      - deliver: {changes: [["_", 0, 4, 2.00], [bc, 0, 4, 3.00]]}
      - run: {watermark: 10, lookback: 2, upper: 12, backfill_from: 3, backfill_to: 5}
        expect:
          model:
            - [a, 1, 9, -0.01]
            - ["b%", 1, 9, 1.00]
            - [A, 0, 4, 9999999999999999.99]
            - ["a ", 0, 4, 0.00]
            - ["_", 0, 4, 2.00]
            - [bc, 0, 4, 3.00]
