# A movement is [id, version, portfolio, amount, changed_at].
# A result is [portfolio, approved, published, verdict].
cases:
  - name: equal grand totals hide a movement in the wrong portfolio
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 100.00]
            - [retail, 50.00]
            - [treasury, 5.00]
          movements:
            - [a, 1, cards, 70.00, 2026-03-31 09:00:00]
            - [b, 1, retail, 30.00, 2026-03-31 11:00:00]
            - [c, 1, retail, 50.00, 2026-03-31 12:00:00]
            - [d, 1, treasury, 5.00, 2026-03-31 12:00:00]
      - run: {}
        expect:
          model:
            - [cards, 100.00, 70.00, differs]
            - [retail, 50.00, 80.00, differs]
            - [treasury, 5.00, 5.00, agrees]

  - name: a movement after the cut-off does not count
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 70.00]
          movements:
            - [a, 1, cards, 70.00, 2026-03-31 09:00:00]
            - [b, 1, cards, 5.00, 2026-03-31 18:00:01]
            - [c, 1, retail, 5.00, 2026-03-31 20:15:00]
            - [d, 1, cards, 5.00, 2026-04-01 09:00:00]
      - run: {}
        expect:
          model:
            - [cards, 70.00, 70.00, agrees]

  - name: a movement at the cut-off counts
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 70.00]
          movements:
            - [a, 1, cards, 70.00, 2026-03-31 18:00:00]
      - run: {}
        expect:
          model:
            - [cards, 70.00, 70.00, agrees]

  - name: a correction after the cut-off leaves the earlier version
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 70.00]
          movements:
            - [a, 1, cards, 70.00, 2026-03-31 09:00:00]
            - [a, 2, retail, 75.00, 2026-03-31 19:30:00]
      - run: {}
        expect:
          model:
            - [cards, 70.00, 70.00, agrees]

  - name: a correction before the cut-off moves the whole movement
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [retail, 75.00]
          movements:
            - [a, 1, cards, 70.00, 2026-03-31 09:00:00]
            - [a, 2, retail, 75.00, 2026-03-31 10:00:00]
      - run: {}
        expect:
          model:
            - [retail, 75.00, 75.00, agrees]

  - name: the highest version counts, not the latest
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 75.00]
          movements:
            - [a, 10, cards, 75.00, 2026-03-31 09:00:00]
            - [a, 9, cards, 70.00, 2026-03-31 10:00:00]
      - run: {}
        expect:
          model:
            - [cards, 75.00, 75.00, agrees]

  - name: an approved portfolio with no movements has published 0
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 70.00]
            - [retail, 0.00]
          movements: []
      - run: {}
        expect:
          model:
            - [cards, 70.00, 0.00, differs]
            - [retail, 0.00, 0.00, agrees]

  - name: a portfolio that nobody approved is compared with 0
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved: []
          movements:
            - [a, 1, cards, 70.00, 2026-03-31 09:00:00]
            - [b, 1, Cards, 5.00, 2026-03-31 09:00:00]
            - [c, 1, Cards, -5.00, 2026-03-31 09:00:00]
      - run: {}
        expect:
          model:
            - [cards, 0.00, 70.00, differs]
            - [Cards, 0.00, 0.00, agrees]

  - name: an unknown amount makes its position unknown
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 70.00]
            - [retail, 0.00]
            - [treasury, 5.00]
          movements:
            - [a, 1, cards, 70.00, 2026-03-31 09:00:00]
            - [b, 1, cards, null, 2026-03-31 09:00:00]
            - [c, 1, retail, 0.00, 2026-03-31 09:00:00]
            - [c, 2, retail, null, 2026-03-31 10:00:00]
            - [d, 1, treasury, 5.00, 2026-03-31 09:00:00]
      - run: {}
        expect:
          model:
            - [cards, 70.00, null, unknown]
            - [retail, 0.00, null, unknown]
            - [treasury, 5.00, 5.00, agrees]

  - name: an unknown amount that does not count spoils nothing
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 70.00]
          movements:
            - [a, 1, cards, null, 2026-03-31 09:00:00]
            - [a, 2, cards, 70.00, 2026-03-31 10:00:00]
            - [b, 1, cards, null, 2026-03-31 19:00:00]
      - run: {}
        expect:
          model:
            - [cards, 70.00, 70.00, agrees]

  - name: every movement and every cent counts
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 0.40]
            - [retail, 900000000000000.01]
            - ["c_rds", 0.00]
          movements:
            - [a, 1, cards, 0.10, 2026-03-31 09:00:00]
            - [b, 1, cards, 0.10, 2026-03-31 09:00:00]
            - [c, 1, cards, 0.20, 2026-03-31 09:00:00]
            - [d, 1, retail, 900000000000000.02, 2026-03-31 09:00:00]
            - ["_", 2, "ret%", 0.01, 2026-03-30 23:00:00]
      - run: {}
        expect:
          model:
            - [cards, 0.40, 0.40, agrees]
            - [retail, 900000000000000.01, 900000000000000.02, differs]
            - ["c_rds", 0.00, 0.00, agrees]
            - ["ret%", 0.00, 0.01, differs]

  - name: each run uses the cut-off that it is given
    steps:
      - replace:
          sign_off:
            - [2026-03-31 18:00:00]
          approved:
            - [cards, 70.00]
          movements:
            - [a, 1, cards, 70.00, 2026-03-31 09:00:00]
            - [b, 1, retail, 5.00, 2026-03-31 12:00:00]
      - run: {}
        expect:
          model:
            - [cards, 70.00, 70.00, agrees]
            - [retail, 0.00, 5.00, differs]
      - replace:
          sign_off:
            - [2026-03-31 10:00:00]
      - run: {}
        expect:
          model:
            - [cards, 70.00, 70.00, agrees]
