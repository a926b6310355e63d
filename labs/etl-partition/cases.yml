# Each new value of the var costs dbt a parse, so the cases share five days.
cases:
  - name: the first run loads only its own day
    steps:
      - replace:
          movements:
            - [a, 2024-02-29, cash, 1.00]
            - [b, 2024-03-01, cash, 2.00]
            - [c, 2024-03-02, cash, 3.00]
            - [d, 2024-04-01, cash, 4.00]
            - [e, 2023-03-01, cash, 5.00]
      - run: {run_date: 2024-03-01}
        expect: {model: [[b, 2024-03-01, cash, 2.00]]}

  - name: running a day again adds nothing
    steps:
      - replace: {movements: [[a, 2024-03-01, cash, 1.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00]]}

  - name: a rerun takes corrections, additions and removals
    steps:
      - replace: {movements: [[a, 2024-03-01, cash, 1.00], [b, 2024-03-01, bonds, 2.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00], [b, 2024-03-01, bonds, 2.00]]}
      # The day's count and total stay the same.
      - replace: {movements: [[a, 2024-03-01, cash, 2.50], [c, 2024-03-01, cash, 0.50]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 2.50], [c, 2024-03-01, cash, 0.50]]}

  - name: a day that has become empty is cleared
    steps:
      - replace: {movements: [[a, 2024-03-01, cash, 1.00], [b, 2024-03-02, cash, 2.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00]]}
      - replace: {movements: [[b, 2024-03-02, cash, 2.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: []}

  - name: an empty source is an empty day, on the first run or later
    steps:
      - run: {run_date: 2024-03-01}
        expect: {model: []}
      - replace: {movements: [[a, 2024-03-01, cash, 1.25], [b, 2024-03-02, cash, 2.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.25]]}
      - replace: {movements: []}
      - run: {run_date: 2024-03-01}
        expect: {model: []}

  - name: days can run in any order
    steps:
      - replace:
          movements:
            - [a, 2024-02-29, cash, 1.00]
            - [b, 2024-03-01, cash, 2.00]
            - [c, 2024-03-02, cash, 3.00]
      - run: {run_date: 2024-03-02}
        expect: {model: [[c, 2024-03-02, cash, 3.00]]}
      - run: {run_date: 2024-02-29}
        expect: {model: [[a, 2024-02-29, cash, 1.00], [c, 2024-03-02, cash, 3.00]]}
      - run: {run_date: 2024-03-01}
        expect:
          model:
            - [a, 2024-02-29, cash, 1.00]
            - [b, 2024-03-01, cash, 2.00]
            - [c, 2024-03-02, cash, 3.00]

  - name: the same day of another month or year is another day, even in the future
    steps:
      - replace:
          movements: &alike
            - [a, 2024-03-01, cash, 1.00]
            - [b, 2024-04-01, cash, 2.00]
            - [c, 2096-03-01, cash, 3.00]
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00]]}
      - run: {run_date: 2024-04-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00], [b, 2024-04-01, cash, 2.00]]}
      - run: {run_date: 2096-03-01}
        expect: {model: *alike}

  - name: other days stay as they were, even if the source has changed them
    steps:
      - replace: {movements: [[a, 2024-03-01, cash, 1.00], [b, 2024-03-02, cash, 2.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00]]}
      - replace: {movements: [[a, 2024-03-01, cash, 9.00], [b, 2024-03-02, cash, 2.00]]}
      - run: {run_date: 2024-03-02}
        expect: {model: [[a, 2024-03-01, cash, 1.00], [b, 2024-03-02, cash, 2.00]]}
      - replace: {movements: []}
      - run: {run_date: 2024-02-29}
        expect: {model: [[a, 2024-03-01, cash, 1.00], [b, 2024-03-02, cash, 2.00]]}

  - name: a movement that changes day stays in the old one until that is rerun
    steps:
      - replace: {movements: [[a, 2024-03-01, cash, 1.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00]]}
      - replace: {movements: [[a, 2024-03-02, cash, 1.00]]}
      - run: {run_date: 2024-03-02}
        expect: {model: [[a, 2024-03-01, cash, 1.00], [a, 2024-03-02, cash, 1.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-02, cash, 1.00]]}

  - name: an id may repeat within a day and across days
    steps:
      - replace:
          movements:
            - [a, 2024-03-01, cash, 1.00]
            - [a, 2024-03-01, bonds, -1.00]
            - [a, 2024-03-02, cash, 3.00]
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00], [a, 2024-03-01, bonds, -1.00]]}
      - run: {run_date: 2024-03-02}
        expect:
          model:
            - [a, 2024-03-01, cash, 1.00]
            - [a, 2024-03-01, bonds, -1.00]
            - [a, 2024-03-02, cash, 3.00]

  - name: identical rows are kept as often as the source has them
    steps:
      - replace: {movements: [[a, 2024-03-01, cash, 1.00], [a, 2024-03-01, cash, 1.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00], [a, 2024-03-01, cash, 1.00]]}
      - replace:
          movements:
            - [a, 2024-03-01, cash, 1.00]
            - [b, 2024-03-02, cash, 2.00]
            - [b, 2024-03-02, cash, 2.00]
      - run: {run_date: 2024-03-02}
        expect:
          model:
            - [a, 2024-03-01, cash, 1.00]
            - [a, 2024-03-01, cash, 1.00]
            - [b, 2024-03-02, cash, 2.00]
            - [b, 2024-03-02, cash, 2.00]
      - run: {run_date: 2024-03-01}
        expect:
          model:
            - [a, 2024-03-01, cash, 1.00]
            - [b, 2024-03-02, cash, 2.00]
            - [b, 2024-03-02, cash, 2.00]

  - name: values are copied exactly, NULLs too
    steps:
      - replace:
          movements: &unusual
            - [a, 2024-03-01, null, null]
            - [A, 2024-03-01, "", 0.00]
            - ["_", 2024-03-01, "%", 0.01]
            - ["a ", 2024-03-01, " Cash", -9999999999999999.99]
      - run: {run_date: 2024-03-01}
        expect: {model: *unusual}
      - run: {run_date: 2024-03-01}
        expect: {model: *unusual}

  - name: a run without its source leaves the table as it was
    steps:
      - replace: {movements: [[a, 2024-03-01, cash, 1.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 1.00]]}
      - drop: movements
      - run: {run_date: 2024-03-01}
        may_fail: true
        expect: {model: [[a, 2024-03-01, cash, 1.00]]}
      - replace: {movements: [[a, 2024-03-01, cash, 2.00]]}
      - run: {run_date: 2024-03-01}
        expect: {model: [[a, 2024-03-01, cash, 2.00]]}
