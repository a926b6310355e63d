cases:
  - name: a cleared run leaves its day once
    steps:
      - deliver:
          files:
            - &monday_file
              - landing/2024-03-04.csv
              - "movement_id,portfolio,amount\nm1,cards,10.10\nm2,retail,-0.20\n"
      - run: {date: 2024-03-04, every_order: true}
        expect: &monday
          movements: [&m1 [2024-03-04, m1, cards, 10.10], &m2 [2024-03-04, m2, retail, -0.20]]
      - run: {date: 2024-03-04, every_order: true}
        expect: *monday

  - name: a backfill leaves the days on both sides alone
    steps:
      - deliver:
          files:
            - *monday_file
            - &tuesday_file [landing/2024-03-05.csv, "movement_id,portfolio,amount\nm3,cards,3.00\n"]
            - [landing/2024-03-06.csv, "movement_id,portfolio,amount\nm4,cards,4.00\n"]
      - run: {date: 2024-03-04}
        expect: *monday
      - run: {date: 2024-03-06}
        expect: {movements: [*m1, *m2, &m4 [2024-03-06, m4, cards, 4.00]]}
      - run: {date: 2024-03-05}
        expect: &three_days {movements: [*m1, *m2, &m3 [2024-03-05, m3, cards, 3.00], *m4]}
      - run: {date: 2024-03-05}
        expect: *three_days

  - name: a corrected file replaces the day, even with no rows
    steps:
      - deliver: {files: [*monday_file, *tuesday_file]}
      - run: {date: 2024-03-04}
        expect: *monday
      - run: {date: 2024-03-05}
        expect: &two_days {movements: [*m1, *m2, *m3]}
      - deliver:
          files: [[landing/2024-03-04.csv, "movement_id,portfolio,amount\nm1,cards,11.00\n"]]
      - run: {date: 2024-03-04}
        expect: {movements: [[2024-03-04, m1, cards, 11.00], *m3]}
      - deliver: {files: [[landing/2024-03-04.csv, "movement_id,portfolio,amount\n"]]}
      - run: {date: 2024-03-04}
        expect: {movements: [*m3]}

  - name: ids may repeat, within a day and across days
    steps:
      - deliver:
          files:
            - [landing/2024-01-01.csv, "movement_id,portfolio,amount\nm1,cards,7654321.09\n"]
            - - landing/2025-01-01.csv
              - "movement_id,portfolio,amount\nm1,cards,0.00\nm1,cards,0.00\n"
      - run: {date: 2024-01-01}
        expect: {movements: [&first [2024-01-01, m1, cards, 7654321.09]]}
      - run: {date: 2025-01-01}
        expect: {movements: [*first, &again [2025-01-01, m1, cards, 0.00], *again]}

  - name: clearing any one task of an old run changes nothing
    steps:
      - deliver: {files: [*monday_file, *tuesday_file]}
      - run: {date: 2024-03-04}
        expect: *monday
      - run: {date: 2024-03-05}
        expect: *two_days
      - run: {date: 2024-03-04, clear: each}
        may_fail: true
        expect: *two_days

  - name: a bad or missing file fails the run, and the day stays as it was
    steps:
      - deliver: {files: [*monday_file]}
      - run: {date: 2024-03-04}
        expect: *monday
      - deliver:
          files:
            - - landing/2024-03-04.csv
              - "movement_id,portfolio,amount\nm1,cards,11.00\nm2,retail,twelve\n"
      - run: {date: 2024-03-04, every_order: true}
        may_fail: true
        expect: *monday
      - drop: files
      - run: {date: 2024-03-04}
        may_fail: true
        expect: *monday
      - deliver: {files: [*tuesday_file]}
      - run: {date: 2024-03-05}
        expect: *two_days

  - name: parsing the file does no work
    steps:
      - deliver: {files: [*monday_file]}
      - run: {}
        judged: true
