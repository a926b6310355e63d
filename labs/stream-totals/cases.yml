cases:
  - name: a running total replaces the one before it
    steps:
      - replace: {updates: [&first [0, &nine 2026-03-02 09:00:00, cards, 10.00]]}
      - run: {}
        expect: {model: [*first]}
      - replace: {updates: [&second [1, *nine, cards, 15.00]]}
      - run: {}
        expect: {model: [*second]}

  - name: a batch that comes twice counts once
    steps:
      - replace: {updates: [*first, *first]}
      - run: {}
        expect: {model: [*first]}
      - replace: {updates: [*first, &retail [0, *nine, retail, 10.00], *retail]}
      - run: {}
        expect: {model: [*first, *retail]}

  - name: a total may fall, even to zero
    steps:
      - replace:
          updates:
            - [9, *nine, cards, 15.00]
            - &fallen [10, *nine, cards, -1234567890123456.78]
            - [8, *nine, cards, 10.00]
            - *retail
      - run: {}
        expect: {model: [*fallen, *retail]}
      - replace: {updates: [&zero [11, *nine, retail, 0.00]]}
      - run: {}
        expect: {model: [*fallen, *zero]}

  - name: an old batch replayed after a newer one changes nothing
    steps:
      - replace: {updates: [*first, *second]}
      - run: {}
        expect: {model: [*second]}
      - replace: {updates: [*first]}
      - run: {}
        expect: {model: [*second]}

  - name: a group that a batch leaves out keeps its total
    steps:
      - replace:
          updates:
            - *first
            - *retail
            - &later [0, &ten 2026-03-02 10:00:00, cards, 7.00]
            - &half_past [0, 2026-03-02 09:30:00, cards, 6.00]
      - run: {}
        expect: {model: [*first, *retail, *later, *half_past]}
      - replace: {updates: [*second]}
      - run: {}
        expect: {model: [*second, *retail, *later, *half_past]}
      - replace: {updates: []}
      - run: {}
        expect: {model: [*second, *retail, *later, *half_past]}

  - name: a batch that was overtaken still counts where it is the newest
    steps:
      - replace: {updates: [*retail, &third [2, *nine, cards, 18.00]]}
      - run: {}
        expect: {model: [*retail, *third]}
      - replace:
          updates:
            - *second
            - &same_hour [1, *nine, retail, 12.00]
            - &same_portfolio [1, *ten, cards, 3.00]
            - &earlier_hour [1, 2026-03-02 08:00:00, cards, 4.00]
            - &earlier_name [1, *nine, bonds, 5.00]
      - run: {}
        expect: {model: [*third, *same_hour, *same_portfolio, *earlier_hour, *earlier_name]}

  - name: the rest of a batch may come in a later run
    steps:
      - replace: {updates: [*retail, *second]}
      - run: {}
        expect: {model: [*retail, *second]}
      - replace: {updates: [*same_hour]}
      - run: {}
        expect: {model: [*same_hour, *second]}

  - name: an unchanged total still takes its newer batch id
    steps:
      - run: {}
        expect: {model: []}
      - replace: {updates: [*first]}
      - run: {}
        expect: {model: [*first]}
      - replace: {updates: [&unchanged [3000000000, *nine, cards, 10.00]]}
      - run: {}
        expect: {model: [*unchanged]}
