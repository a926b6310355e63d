cases:
  - name: the first run totals only the touched days
    steps:
      - replace:
          movements: [[a, 2024-03-01, 1.00], [b, 2024-03-02, 2.00], [c, 2024-03-03, 4.00]]
          changes: [[a, null, 2024-03-01], [c, null, 2024-03-03]]
      - run: {}
        expect: {model: [[2024-03-01, 1, 1.00], [2024-03-03, 1, 4.00]]}

  - name: a touched day is totalled from all of its movements
    steps:
      - replace:
          movements: [[a, 2024-03-01, 1.00], [b, 2024-03-01, 2.00], ["_", 2024-03-02, 4.00]]
          changes: [[a, null, 2024-03-01], [b, null, 2024-03-01], ["_", null, 2024-03-02]]
      - run: {}
        expect: {model: [[2024-03-01, 2, 3.00], [2024-03-02, 1, 4.00]]}
      # Only a corrected amount touches 2 March.
      - replace:
          movements:
            - [a, 2024-03-01, 1.00]
            - [b, 2024-03-01, 5.00]
            - [c, 2024-03-01, 1.00]
            - ["_", 2024-03-02, 6.00]
          changes:
            [[b, 2024-03-01, 2024-03-01], [c, null, 2024-03-01], ["_", 2024-03-02, 2024-03-02]]
      - run: {}
        expect: {model: [[2024-03-01, 3, 7.00], [2024-03-02, 1, 6.00]]}

  - name: a correction that changes the day updates both days
    steps:
      - replace:
          movements: [[a, 2024-03-01, 1.00], [b, 2024-03-01, 2.00]]
          changes: [[a, null, 2024-03-01], [b, null, 2024-03-01]]
      - run: {}
        expect: {model: [[2024-03-01, 2, 3.00]]}
      - replace:
          movements: [[a, 2024-03-01, 1.00], [b, 2024-03-02, 2.00]]
          changes: [[b, 2024-03-01, 2024-03-02]]
      - run: {}
        expect: {model: [[2024-03-01, 1, 1.00], [2024-03-02, 1, 2.00]]}

  - name: a day that a correction empties has no row
    steps:
      - replace: {movements: [[a, 2024-03-02, 1.00]], changes: [[a, null, 2024-03-02]]}
      - run: {}
        expect: {model: [[2024-03-02, 1, 1.00]]}
      - replace: {movements: [[a, 2024-03-01, 1.00]], changes: [[a, 2024-03-02, 2024-03-01]]}
      - run: {}
        expect: {model: [[2024-03-01, 1, 1.00]]}

  - name: a deleted movement leaves its day
    steps:
      - replace:
          movements: [[a, 2024-03-01, 1.00], [b, 2024-03-01, 2.00], [c, 2024-03-02, 4.00]]
          changes: [[a, null, 2024-03-01], [b, null, 2024-03-01], [c, null, 2024-03-02]]
      - run: {}
        expect: {model: [[2024-03-01, 2, 3.00], [2024-03-02, 1, 4.00]]}
      - replace:
          movements: [[a, 2024-03-01, 1.00]]
          changes: [[b, 2024-03-01, null], [c, 2024-03-02, null]]
      - run: {}
        expect: {model: [[2024-03-01, 1, 1.00]]}
      - replace: {movements: [], changes: [[a, 2024-03-01, null]]}
      - run: {}
        expect: {model: []}

  - name: an untouched day keeps its total, whatever the source now holds
    steps:
      - replace:
          movements: [[a, 2024-03-01, 1.00], [b, 2024-03-02, 2.00]]
          changes: [[a, null, 2024-03-01], [b, null, 2024-03-02]]
      - run: {}
        expect: {model: [[2024-03-01, 1, 1.00], [2024-03-02, 1, 2.00]]}
      - replace:
          movements: [[b, 2024-03-02, 9.00], [c, 2024-02-29, 4.00]]
          changes: [[c, null, 2024-02-29]]
      - run: {}
        expect: {model: [[2024-02-29, 1, 4.00], [2024-03-01, 1, 1.00], [2024-03-02, 1, 2.00]]}
      - replace: {changes: []}
      - run: {}
        expect: {model: [[2024-02-29, 1, 4.00], [2024-03-01, 1, 1.00], [2024-03-02, 1, 2.00]]}

  - name: repeated changes and reruns count nothing twice
    steps:
      - replace:
          movements: [[a, 2024-03-01, 1.00]]
          changes: [[a, null, 2024-03-01], [a, null, 2024-03-01], [a, 2024-03-01, 2024-03-01]]
      - run: {}
        expect: {model: [[2024-03-01, 1, 1.00]]}
      - run: {}
        expect: {model: [[2024-03-01, 1, 1.00]]}

  - name: a day is touched even if its movement has moved on since
    steps:
      - replace: {movements: [[a, 2024-03-02, 1.00]], changes: [[a, null, 2024-03-02]]}
      - run: {}
        expect: {model: [[2024-03-02, 1, 1.00]]}
      - replace:
          movements: [[b, 2024-03-03, 2.00]]
          changes: [[b, 2024-03-01, 2024-03-02]]
      - run: {}
        expect: {model: []}

  - name: a day whose movements add up to zero keeps its row
    steps:
      - replace:
          movements: [[a, 2024-03-01, 5.00], [b, 2024-03-01, -5.00], [c, 2024-03-02, 0.00]]
          changes: [[a, null, 2024-03-01], [b, null, 2024-03-01], [c, null, 2024-03-02]]
      - run: {}
        expect: {model: [[2024-03-01, 2, 0.00], [2024-03-02, 1, 0.00]]}

  - name: an empty first build can be filled later, to the cent
    steps:
      - run: {}
        expect: {model: []}
      - replace:
          movements: [[a, 2024-03-01, -1234567890123456.78], [b, 2024-03-01, 0.01]]
          changes: [[a, null, 2024-03-01], [b, null, 2024-03-01]]
      - run: {}
        expect: {model: [[2024-03-01, 2, -1234567890123456.77]]}
