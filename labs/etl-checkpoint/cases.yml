cases:
  - name: the first load copies the rows up to its bound, and records it
    steps:
      - deliver: {movements: [[c, 4, 300], [a, 1, 100], [b, 3, 200]]}
      - run: {upper: 3}
        expect: {loaded: [[a, 1, 100], [b, 3, 200]], checkpoints: [[3]]}

  - name: the next load starts just after the watermark
    steps:
      - deliver: {movements: [[a, 9, 100], [b, 10, 200], [c, 12, 300]]}
      - run: {upper: 9}
        expect: {loaded: [[a, 9, 100]], checkpoints: [[9]]}
      - run: {upper: 10}
        expect: {loaded: [[a, 9, 100], [b, 10, 200]], checkpoints: [[9], [10]]}
      - run: {upper: 12}
        expect: {loaded: [[a, 9, 100], [b, 10, 200], [c, 12, 300]], checkpoints: [[9], [10], [12]]}

  - name: a bound that is not beyond the watermark changes nothing
    steps:
      - deliver: {movements: [[a, 1, 100], [b, 3, 200]]}
      - run: {upper: 3}
        expect: {loaded: [[a, 1, 100], [b, 3, 200]], checkpoints: [[3]]}
      - run: {upper: 3}
        expect: {loaded: [[a, 1, 100], [b, 3, 200]], checkpoints: [[3]]}
      - run: {upper: 2}
        expect: {loaded: [[a, 1, 100], [b, 3, 200]], checkpoints: [[3]]}

  - name: the watermark moves to the bound, even with no row there
    steps:
      - run: {upper: 2}
        expect: {loaded: [], checkpoints: [[2]]}
      - deliver: {movements: [[a, 3, 100]]}
      - run: {upper: 5}
        expect: {loaded: [[a, 3, 100]], checkpoints: [[2], [5]]}
      - run: {upper: 6}
        expect: {loaded: [[a, 3, 100]], checkpoints: [[2], [5], [6]]}

  - name: every checkpoint stays, however many loads follow
    steps:
      - deliver: {movements: &oldest [[a, 1, 100]]}
      - run: {upper: 1}
        expect: {loaded: *oldest, checkpoints: [[1]]}
      - run: {upper: 2}
        expect: {loaded: *oldest, checkpoints: [[1], [2]]}
      - run: {upper: 3}
        expect: {loaded: *oldest, checkpoints: [[1], [2], [3]]}
      - run: {upper: 4}
        expect: {loaded: *oldest, checkpoints: [[1], [2], [3], [4]]}
      - run: {upper: 5}
        expect: {loaded: *oldest, checkpoints: [[1], [2], [3], [4], [5]]}
      - run: {upper: 6}
        expect: {loaded: *oldest, checkpoints: [[1], [2], [3], [4], [5], [6]]}
      - run: {upper: 7}
        expect: {loaded: *oldest, checkpoints: [[1], [2], [3], [4], [5], [6], [7]]}
      - run: {upper: 8}
        expect: {loaded: *oldest, checkpoints: [[1], [2], [3], [4], [5], [6], [7], [8]]}
      - run: {upper: 9}
        expect: {loaded: *oldest, checkpoints: [[1], [2], [3], [4], [5], [6], [7], [8], [9]]}
      - run: {upper: 10}
        expect: {loaded: *oldest, checkpoints: [[1], [2], [3], [4], [5], [6], [7], [8], [9], [10]]}
      - run: {upper: 11}
        expect:
          loaded: *oldest
          checkpoints: [[1], [2], [3], [4], [5], [6], [7], [8], [9], [10], [11]]
      - run: {upper: 12}
        expect:
          loaded: *oldest
          checkpoints: [[1], [2], [3], [4], [5], [6], [7], [8], [9], [10], [11], [12]]

  - name: ids, ticks and whole rows may repeat
    steps:
      - deliver: {movements: [[a, 1, 100], [a, 1, 100], [b, 1, 200], [a, 2, 100]]}
      - run: {upper: 1}
        expect: {loaded: [[a, 1, 100], [a, 1, 100], [b, 1, 200]], checkpoints: [[1]]}
      - run: {upper: 2}
        expect:
          loaded: [[a, 1, 100], [a, 1, 100], [b, 1, 200], [a, 2, 100]]
          checkpoints: [[1], [2]]

  - name: values are copied exactly
    steps:
      - deliver: {movements: &unusual [["o'k", 1, 0], ["A ", 1, -1], ["01", 2, 999999999999999999]]}
      - run: {upper: 2}
        expect: {loaded: *unusual, checkpoints: [[2]]}

  - name: rows stay loaded after the source has discarded them
    steps:
      - deliver: {movements: [[a, 1, 100]]}
      - run: {upper: 2}
        expect: {loaded: [[a, 1, 100]], checkpoints: [[2]]}
      - replace: {movements: [[b, 3, 200]]}
      - run: {upper: 4}
        expect: {loaded: [[a, 1, 100], [b, 3, 200]], checkpoints: [[2], [4]]}

  - name: a row that arrives behind the watermark is not loaded
    steps:
      - deliver: {movements: [[a, 1, 100]]}
      - run: {upper: 3}
        expect: {loaded: [[a, 1, 100]], checkpoints: [[3]]}
      - deliver: {movements: [[b, 2, 200], [c, 3, 300], [d, 4, 400]]}
      - run: {upper: 4}
        expect: {loaded: [[a, 1, 100], [d, 4, 400]], checkpoints: [[3], [4]]}

  - name: a kill during the first load leaves all of it or none
    steps:
      - deliver: {movements: [[a, 1, 100], [b, 2, 200]]}
      - run: {upper: 2}
        kill_before: each
        expect: {loaded: [[a, 1, 100], [b, 2, 200]], checkpoints: [[2]]}
        or_else: {loaded: [], checkpoints: []}
      - run: {upper: 2}
        expect: {loaded: [[a, 1, 100], [b, 2, 200]], checkpoints: [[2]]}

  - name: a kill during a later load leaves all of it or none
    steps:
      - deliver: {movements: [[a, 1, 100], [b, 2, 200], [b, 2, 200], [c, 3, 300]]}
      - run: {upper: 1}
        expect: {loaded: [[a, 1, 100]], checkpoints: [[1]]}
      - run: {upper: 4}
        kill_before: each
        expect: &finished
          loaded: [[a, 1, 100], [b, 2, 200], [b, 2, 200], [c, 3, 300]]
          checkpoints: [[1], [4]]
        or_else: {loaded: [[a, 1, 100]], checkpoints: [[1]]}
      - run: {upper: 4}
        expect: *finished

  - name: a kill after several loads leaves all of the last or none
    steps:
      - deliver: {movements: [[a, 1, 100], [b, 4, 200]]}
      - run: {upper: 1}
        expect: {loaded: [[a, 1, 100]], checkpoints: [[1]]}
      - run: {upper: 2}
        expect: {loaded: [[a, 1, 100]], checkpoints: [[1], [2]]}
      - run: {upper: 3}
        expect: &third {loaded: [[a, 1, 100]], checkpoints: [[1], [2], [3]]}
      - run: {upper: 4}
        kill_before: each
        expect: &fourth {loaded: [[a, 1, 100], [b, 4, 200]], checkpoints: [[1], [2], [3], [4]]}
        or_else: *third
      - run: {upper: 4}
        expect: *fourth

  - name: a load that cannot read its source changes nothing
    steps:
      - deliver: {movements: [[a, 1, 100]]}
      - run: {upper: 1}
        expect: {loaded: [[a, 1, 100]], checkpoints: [[1]]}
      - drop: movements
      - run: {upper: 3}
        may_fail: true
        expect: {loaded: [[a, 1, 100]], checkpoints: [[1]]}
      - replace: {movements: [[a, 1, 100], [b, 2, 200]]}
      - run: {upper: 3}
        expect: {loaded: [[a, 1, 100], [b, 2, 200]], checkpoints: [[1], [3]]}
