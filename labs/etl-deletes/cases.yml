cases:
  - name: a delete leaves a tombstone
    steps:
      - replace: {delivery: [[a, 1, 10.00, false], [b, 1, 20.00, false]]}
      - run: {}
        expect: {model: [[a, 1, 10.00, false], [b, 1, 20.00, false]]}
      - replace: {delivery: [[a, 2, null, true], [b, 2, 20.00, true]]}
      - run: {}
        expect: {model: [[a, 2, null, true], [b, 2, 20.00, true]]}

  - name: an old version must not bring back a deleted id
    steps:
      - replace: {delivery: [[a, 1, 10.00, false]]}
      - run: {}
        expect: {model: [[a, 1, 10.00, false]]}
      - replace: {delivery: [[a, 3, null, true]]}
      - run: {}
        expect: {model: [[a, 3, null, true]]}
      - replace: {delivery: [[a, 2, 15.00, false]]}
      - run: {}
        expect: {model: [[a, 3, null, true]]}

  - name: a delete may arrive before the row that it deletes
    steps:
      - replace: {delivery: [[a, 2, null, true]]}
      - run: {}
        expect: {model: [[a, 2, null, true]]}
      - replace: {delivery: [[a, 1, 10.00, false], [b, 2, null, true]]}
      - run: {}
        expect: {model: [[a, 2, null, true], [b, 2, null, true]]}

  - name: an old delete must not remove a newer row
    steps:
      - replace: {delivery: [[a, 3, 10.00, false], [b, 3, null, true]]}
      - run: {}
        expect: {model: [[a, 3, 10.00, false], [b, 3, null, true]]}
      - replace: {delivery: [[a, 2, null, true], [b, 1, null, true]]}
      - run: {}
        expect: {model: [[a, 3, 10.00, false], [b, 3, null, true]]}

  - name: a higher version replaces a tombstone
    steps:
      - replace: {delivery: [[a, 9, null, true], [b, 1, null, true]]}
      - run: {}
        expect: {model: [[a, 9, null, true], [b, 1, null, true]]}
      - replace: {delivery: [[a, 10, 10.00, false], [b, 5, null, true]]}
      - run: {}
        expect: {model: [[a, 10, 10.00, false], [b, 5, null, true]]}

  - name: within a delivery the highest version wins, delete or not
    steps:
      - replace:
          delivery:
            - [a, 2, null, true]
            - [a, 1, 10.00, false]
            - [b, 9, null, true]
            - [b, 10, 20.00, false]
      - run: {}
        expect: {model: [[a, 2, null, true], [b, 10, 20.00, false]]}

  - name: a live row is replaced only by a higher version
    steps:
      - replace: {delivery: [[a, 2, 10.00, false], [b, 2, 20.00, false], [c, 2, 30.00, false]]}
      - run: {}
        expect: {model: [[a, 2, 10.00, false], [b, 2, 20.00, false], [c, 2, 30.00, false]]}
      - replace: {delivery: [[a, 1, 99.00, false], [b, 3, 25.00, false], [c, 3, 30.00, false]]}
      - run: {}
        expect: {model: [[a, 2, 10.00, false], [b, 3, 25.00, false], [c, 3, 30.00, false]]}

  - name: an id that is absent from a delivery is left alone
    steps:
      - replace: {delivery: [[a, 1, 10.00, false], [b, 1, null, true]]}
      - run: {}
        expect: {model: [[a, 1, 10.00, false], [b, 1, null, true]]}
      - replace: {delivery: [[c, 1, 30.00, false]]}
      - run: {}
        expect: {model: [[a, 1, 10.00, false], [b, 1, null, true], [c, 1, 30.00, false]]}
      - replace: {delivery: []}
      - run: {}
        expect: {model: [[a, 1, 10.00, false], [b, 1, null, true], [c, 1, 30.00, false]]}

  - name: copies and reruns add no rows
    steps:
      - replace:
          delivery:
            [[a, 1, null, true], [a, 1, null, true], [b, 1, 2.00, false], [b, 1, 2.00, false]]
      - run: {}
        expect: {model: [[a, 1, null, true], [b, 1, 2.00, false]]}
      - run: {}
        expect: {model: [[a, 1, null, true], [b, 1, 2.00, false]]}

  - name: only the flag makes a delete, whatever the amount
    steps:
      - replace: {delivery: [[a, 1, null, false], [b, 1, 0.00, false], [c, 1, 5.00, true]]}
      - run: {}
        expect: {model: [[a, 1, null, false], [b, 1, 0.00, false], [c, 1, 5.00, true]]}

  - name: an empty first build can be filled later, from version 0
    steps:
      - run: {}
        expect: {model: []}
      - replace: {delivery: [[a, 0, 1.25, false], [b, 0, null, true]]}
      - run: {}
        expect: {model: [[a, 0, 1.25, false], [b, 0, null, true]]}

  - name: ids and amounts are copied exactly
    steps:
      - replace:
          delivery: &unusual
            - [a, 2, null, true]
            - [A, 1, 9999999999999999.99, false]
            - ["a ", 1, -0.01, false]
            - ["b%", 2, null, true]
      - run: {}
        expect: {model: *unusual}
      - replace: {delivery: [["_", 1, 1.00, false], [bc, 1, 2.00, false], ["%", 3, null, true]]}
      - run: {}
        expect:
          model:
            - [a, 2, null, true]
            - [A, 1, 9999999999999999.99, false]
            - ["a ", 1, -0.01, false]
            - ["b%", 2, null, true]
            - ["_", 1, 1.00, false]
            - [bc, 1, 2.00, false]
            - ["%", 3, null, true]
