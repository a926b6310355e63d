cases:
  - name: tables that agree have no problems
    steps:
      - replace:
          approved: [[a, cash, 10.00], [b, cash, 10.00], [c, bonds, -0.01]]
          published: [[c, bonds, -0.01], [b, cash, 10.00], [a, cash, 10.00]]
      - run: {}
        expect: {model: []}

  - name: an id that is only approved is missing
    steps:
      - replace:
          approved: [[a, cash, 10.00], [b, cash, 10.00], [c, cash, 0.00]]
          published: [[a, cash, 10.00]]
      - run: {}
        expect: {model: [[b, missing], [c, missing]]}

  - name: an id that is only published is unexpected
    steps:
      - replace:
          approved: [[a, cash, 10.00]]
          published: [[a, cash, 10.00], [b, cash, 10.00]]
      - run: {}
        expect: {model: [[b, unexpected]]}

  - name: an unexpected id is reported once, however often it was published
    steps:
      - replace:
          approved: [[a, cash, 1.00]]
          published: [[a, cash, 1.00], [b, cash, 2.00], [b, cash, 2.00], [b, bonds, 3.00]]
      - run: {}
        expect: {model: [[b, unexpected]]}

  - name: exact copies are duplicated, and reported once
    steps:
      - replace:
          approved: [[a, cash, 1.00], [b, cash, 2.00], [c, cash, 3.00]]
          published:
            [[a, cash, 1.00], [a, cash, 1.00], [b, cash, 2.00], [b, cash, 2.00], [b, cash, 2.00]]
      - deliver: {published: [[c, cash, 3.00], [c, cash, 3.00], [c, cash, 3.00], [c, cash, 3.00]]}
      - run: {}
        expect: {model: [[a, duplicated], [b, duplicated], [c, duplicated]]}

  - name: copies that differ are duplicated, and not also mismatched
    steps:
      - replace:
          approved: [[a, cash, 10.00], [b, cash, 10.00], [c, cash, 10.00]]
          published:
            - [a, cash, 10.00]
            - [a, bonds, 10.00]
            - [b, cash, 4.00]
            - [b, cash, 6.00]
            - [c, cash, 7.00]
            - [c, cash, 7.00]
      - run: {}
        expect: {model: [[a, duplicated], [b, duplicated], [c, duplicated]]}

  - name: errors that cancel out are both mismatched
    steps:
      - replace:
          approved: [[a, cash, 10.00], [b, cash, 20.00]]
          published: [[a, cash, 20.00], [b, cash, 10.00]]
      - run: {}
        expect: {model: [[a, mismatched], [b, mismatched]]}

  - name: the right amount in another portfolio is mismatched
    steps:
      - replace:
          approved: [[a, cash, 10.00]]
          published: [[a, bonds, 10.00]]
      - run: {}
        expect: {model: [[a, mismatched]]}

  - name: two wrong values make one problem
    steps:
      - replace:
          approved: [[a, cash, 10.00], [b, fund1, 1.00]]
          published: [[a, bonds, 20.00], [b, fund, 11.00]]
      - run: {}
        expect: {model: [[a, mismatched], [b, mismatched]]}

  - name: a cent or a sign is a difference, at any size
    steps:
      - replace:
          approved: [[a, cash, 10.00], [b, cash, 9999999999999999.99], [c, cash, 5.00]]
          published: [[a, cash, 10.01], [b, cash, 9999999999999999.98], [c, cash, -5.00]]
      - run: {}
        expect: {model: [[a, mismatched], [b, mismatched], [c, mismatched]]}

  - name: NULL equals NULL
    steps:
      - replace:
          approved: [[a, cash, null], [b, null, 1.00], [c, null, null]]
          published: [[a, cash, null], [b, null, 1.00], [c, null, null]]
      - run: {}
        expect: {model: []}

  - name: NULL differs from a value, on either side
    steps:
      - replace:
          approved: [[a, cash, null], [b, cash, 1.00], [c, null, 1.00], [d, cash, 1.00]]
          published: [[a, cash, 1.00], [b, cash, null], [c, cash, 1.00], [d, null, 1.00]]
      - run: {}
        expect: {model: [[a, mismatched], [b, mismatched], [c, mismatched], [d, mismatched]]}

  - name: NULL is not zero, an empty string or any other stand-in
    steps:
      - replace:
          approved:
            - [a, cash, null]
            - [b, cash, -1.00]
            - [c, null, 1.00]
            - [d, "NULL", 1.00]
            - [e, "null", 1.00]
          published:
            - [a, cash, 0.00]
            - [b, cash, null]
            - [c, "", 1.00]
            - [d, null, 1.00]
            - [e, null, 1.00]
      - run: {}
        expect:
          model:
            [[a, mismatched], [b, mismatched], [c, mismatched], [d, mismatched], [e, mismatched]]

  - name: a NULL in one column does not hide a difference in the other
    steps:
      - replace:
          approved: [[a, null, 1.00], [b, cash, null], [c, "1.00", null]]
          published: [[a, null, 2.00], [b, bonds, null], [c, null, 1.00]]
      - run: {}
        expect: {model: [[a, mismatched], [b, mismatched], [c, mismatched]]}

  - name: a row whose values are NULL is still a row
    steps:
      - replace:
          approved: [[a, null, null], [c, null, null], [d, cash, 1.00]]
          published:
            [[b, null, null], [c, null, null], [c, null, null], [d, cash, 1.00], [d, null, null]]
      - run: {}
        expect: {model: [[a, missing], [b, unexpected], [c, duplicated], [d, duplicated]]}

  - name: case and spaces matter, in ids and in portfolios
    steps:
      - replace:
          approved: [[a, cash, 1.00], [b, cash, 1.00], [c, cash, 1.00]]
          published: [[A, cash, 1.00], ["a ", cash, 1.00], [b, Cash, 1.00], [c, "cash ", 1.00]]
      - run: {}
        expect:
          model:
            [[a, missing], [A, unexpected], ["a ", unexpected], [b, mismatched], [c, mismatched]]

  - name: ids and portfolios are plain text, not patterns or numbers
    steps:
      - replace:
          approved:
            - ["a_", cash, 1.00]
            - [bc, cash, 1.00]
            - ["1", cash, 1.00]
            - [d, "c_sh", 1.00]
            - [e, cash, 1.00]
          published:
            - [ab, cash, 1.00]
            - ["b%", cash, 1.00]
            - ["01", cash, 1.00]
            - [d, cash, 1.00]
            - [e, "%", 1.00]
      - run: {}
        expect:
          model:
            - ["a_", missing]
            - [bc, missing]
            - ["1", missing]
            - [ab, unexpected]
            - ["b%", unexpected]
            - ["01", unexpected]
            - [d, mismatched]
            - [e, mismatched]

  - name: either side may be empty, or both
    steps:
      - run: {}
        expect: {model: []}
      - replace: {approved: [[a, cash, 1.00]]}
      - run: {}
        expect: {model: [[a, missing]]}
      - replace: {approved: [], published: [[a, cash, 1.00]]}
      - run: {}
        expect: {model: [[a, unexpected]]}

  - name: a problem that has been repaired is no longer reported
    steps:
      - replace: {approved: [[a, cash, 1.00], [b, cash, 2.00]], published: [[b, cash, 3.00]]}
      - run: {}
        expect: {model: [[a, missing], [b, mismatched]]}
      - replace: {published: [[a, cash, 1.00], [b, cash, 2.00]]}
      - run: {}
        expect: {model: []}
