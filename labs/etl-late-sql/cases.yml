# Each new setting of the vars costs dbt a parse, so the cases share four windows.
cases:
  - name: the first run reads only the window, both ends included
    steps:
      - deliver: {changes: [[a, 1, 8, 1.00], [b, 1, 9, 2.00], [c, 1, 12, 3.00], [d, 1, 13, 4.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[b, 1, 9, 2.00], [c, 1, 12, 3.00]]}

  - name: the highest version in the window wins, whatever its tick
    steps:
      - deliver: {changes: [[a, 1, 9, 30.00], [a, 3, 10, 20.00], [a, 2, 12, 10.00]]}
      - deliver: {changes: [[b, 1, 9, 1.00], [b, 2, 9, 2.00], [c, 2, 9, 3.00], [c, 1, 9, 4.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[a, 3, 10, 20.00], [b, 2, 9, 2.00], [c, 2, 9, 3.00]]}

  - name: an old version must not replace a newer one
    steps:
      - deliver: {changes: [[a, 2, 8, 10.00]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: [[a, 2, 8, 10.00]]}
      - deliver: {changes: [[a, 1, 12, 99.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[a, 2, 8, 10.00]]}

  - name: a newer version replaces the whole row, however old that row is
    steps:
      - deliver:
          changes: &first [[a, 1, 8, 10.00], [b, 1, 10, 20.00], [c, 7, 9, 30.00], [d, 1, 9, 40.00]]
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: *first}
      - deliver:
          changes: &newer [[a, 4, 11, 5.00], [b, 2, 9, 25.00], [c, 8, 12, 30.00], [d, 2, 9, 45.00]]
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: *newer}

  - name: a later run catches late rows in its window, and none outside it
    steps:
      - deliver: {changes: [[a, 5, 10, 1.00]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: [[a, 5, 10, 1.00]]}
      - deliver: {changes: [[b, 1, 8, 2.00], [c, 1, 9, 3.00], [d, 1, 12, 4.00], [e, 1, 13, 5.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[a, 5, 10, 1.00], [c, 1, 9, 3.00], [d, 1, 12, 4.00]]}

  - name: a higher version outside the window waits until a run reads it
    steps:
      - deliver: {changes: [[a, 1, 9, 1.00], [a, 2, 12, 2.00], [b, 2, 7, 3.00], [b, 1, 10, 4.00]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: [[a, 1, 9, 1.00], [b, 1, 10, 4.00]]}
      - deliver: {changes: [[a, 3, 13, 5.00], [c, 2, 8, 6.00], [c, 1, 11, 7.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[a, 2, 12, 2.00], [b, 1, 10, 4.00], [c, 1, 11, 7.00]]}

  - name: copies and reruns add no rows
    steps:
      - deliver: {changes: [[a, 1, 9, 1.00], [a, 1, 9, 1.00], [b, 1, 9, null]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[a, 1, 9, 1.00], [b, 1, 9, null]]}
      - deliver: {changes: [[a, 1, 9, 1.00], [c, 1, 11, 3.00], [c, 1, 11, 3.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[a, 1, 9, 1.00], [b, 1, 9, null], [c, 1, 11, 3.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[a, 1, 9, 1.00], [b, 1, 9, null], [c, 1, 11, 3.00]]}

  - name: an empty window leaves the table as it was
    steps:
      - deliver: {changes: [[a, 1, 9, 1.00]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: [[a, 1, 9, 1.00]]}
      - run: {watermark: 20, lookback: 0, upper: 20}
        expect: {model: [[a, 1, 9, 1.00]]}

  - name: an empty first build can be filled later
    steps:
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: []}
      - deliver: {changes: [[a, 1, 8, 1.00], [b, 1, 11, 2.25]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[b, 1, 11, 2.25]]}

  - name: a newer version may set the amount to NULL, and back
    steps:
      - deliver: {changes: [[a, 1, 8, 1.00], [a, 2, 9, null], [b, 1, 9, 2.00], [c, 1, 9, null]]}
      - deliver: {changes: [[d, 1, 9, null]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: [[a, 2, 9, null], [b, 1, 9, 2.00], [c, 1, 9, null], [d, 1, 9, null]]}
      - deliver: {changes: [[b, 2, 11, null], [c, 2, 11, 0.00], [d, 2, 11, null]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[a, 2, 9, null], [b, 2, 11, null], [c, 2, 11, 0.00], [d, 2, 11, null]]}

  - name: a lookback of zero reads nothing before the watermark
    steps:
      - deliver: {changes: [[a, 1, 19, 1.00], [b, 1, 20, 2.00], [c, 1, 21, 3.00]]}
      - run: {watermark: 20, lookback: 0, upper: 20}
        expect: {model: [[b, 1, 20, 2.00]]}

  - name: the lower bound may be negative
    steps:
      - deliver: {changes: [[a, 1, -4, 1.00], [b, 1, -3, 2.00], [c, 1, 0, 3.00], [d, 1, 1, 4.00]]}
      - run: {watermark: 0, lookback: 3, upper: 0}
        expect: {model: [[b, 1, -3, 2.00], [c, 1, 0, 3.00]]}
      - deliver: {changes: [[e, 1, -3, 5.00]]}
      - run: {watermark: 0, lookback: 3, upper: 0}
        expect: {model: [[b, 1, -3, 2.00], [c, 1, 0, 3.00], [e, 1, -3, 5.00]]}

  - name: an earlier window can be run after a later one
    steps:
      - deliver: {changes: [[a, 1, 9, 1.00], [b, 1, 10, 2.00], [c, 1, 15, 3.00], [a, 2, 20, 4.00]]}
      - run: {watermark: 20, lookback: 0, upper: 20}
        expect: {model: [[a, 2, 20, 4.00]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: [[a, 2, 20, 4.00], [b, 1, 10, 2.00]]}

  - name: versions are numbers, from 0 to beyond 9
    steps:
      - deliver: {changes: [[a, 10, 8, 1.00], [a, 9, 9, 2.00], [b, 9, 9, 3.00], [c, 0, 9, 4.00]]}
      - deliver: {changes: [[e, 2147483646, 9, 7.00]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect:
          model: [[a, 10, 8, 1.00], [b, 9, 9, 3.00], [c, 0, 9, 4.00], [e, 2147483646, 9, 7.00]]
      - deliver: {changes: [[b, 10, 11, 5.00], [d, 0, 12, 6.00], [e, 2147483647, 11, 8.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect:
          model:
            - [a, 10, 8, 1.00]
            - [b, 10, 11, 5.00]
            - [c, 0, 9, 4.00]
            - [d, 0, 12, 6.00]
            - [e, 2147483647, 11, 8.00]

  - name: ids that differ in case or spaces are different ids
    steps:
      - deliver: {changes: [[a, 3, 8, 1.00], [A, 2, 8, 2.00]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: [[a, 3, 8, 1.00], [A, 2, 8, 2.00]]}
      - deliver: {changes: [["a ", 1, 11, 3.00], [A, 3, 11, 4.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect: {model: [[a, 3, 8, 1.00], [A, 3, 11, 4.00], ["a ", 1, 11, 3.00]]}

  - name: an id is plain text, not a pattern or a number
    steps:
      - deliver: {changes: &kept [[ab, 2, 8, 1.00], ["c_", 2, 8, 2.00], ["1", 2, 8, 3.00]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: *kept}
      - deliver: {changes: [["a_", 1, 11, 4.00], ["%", 3, 11, 5.00], [cd, 1, 11, 6.00]]}
      - deliver: {changes: [["01", 1, 11, 7.00], ["", 1, 11, 8.00]]}
      - run: {watermark: 10, lookback: 1, upper: 12}
        expect:
          model:
            - [ab, 2, 8, 1.00]
            - ["c_", 2, 8, 2.00]
            - ["1", 2, 8, 3.00]
            - ["a_", 1, 11, 4.00]
            - ["%", 3, 11, 5.00]
            - [cd, 1, 11, 6.00]
            - ["01", 1, 11, 7.00]
            - ["", 1, 11, 8.00]

  - name: amounts keep their sign and every cent
    steps:
      - deliver: {changes: [[a, 1, 9, 9999999999999999.99], [b, 1, 9, -0.01], [c, 1, 9, 0.00]]}
      - run: {watermark: 10, lookback: 2, upper: 10}
        expect: {model: [[a, 1, 9, 9999999999999999.99], [b, 1, 9, -0.01], [c, 1, 9, 0.00]]}
