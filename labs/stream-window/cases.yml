cases:
  - name: closed windows leave the state
    steps:
      - deliver:
          payments:
            - [a, 2026-03-02 10:01:00]
            - [b, 2026-03-02 10:02:00]
        run: {only_metrics: true}
        judged: true
      - deliver:
          payments:
            - [a, 2026-03-02 11:01:00]
        run: {only_metrics: true}
        judged: true
      - deliver:
          payments:
            - [a, 2026-03-02 12:01:00]
        run: {only_metrics: true}
        judged: true

  - name: a window is emitted once, with its final count
    steps:
      - deliver:
          payments:
            - [a, 2026-03-02 10:01:00]
            - [b, 2026-03-02 10:02:00]
        run: {}
        expect: {emitted: []}
      - deliver:
          payments:
            - [a, 2026-03-02 10:03:00]
        run: {}
        expect: {emitted: []}
      - deliver:
          payments:
            - [a, 2026-03-02 10:29:00]
        run: {}
        expect:
          emitted:
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, a, 2]
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, b, 1]
      - deliver:
          payments:
            - [a, 2026-03-02 10:31:00]
        run: {}
        expect: {emitted: []}

  - name: a payment five minutes behind is counted
    steps:
      - deliver:
          payments:
            - [a, 2026-03-02 10:02:00]
            - [b, 2026-03-02 10:14:59]
        run: {only_metrics: true}
        judged: true
      - deliver:
          payments:
            - [a, 2026-03-02 10:09:59]
        run: {only_metrics: true}
        judged: true
      - deliver:
          payments:
            - [b, 2026-03-02 11:00:00]
        run: {}
        expect:
          emitted:
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, a, 2]
            - [2026-03-02 10:10:00, 2026-03-02 10:20:00, b, 1]

  - name: a window is out eight minutes after its end
    steps:
      - deliver:
          payments:
            - [a, 2026-03-02 10:02:00]
        run: {}
        expect: {emitted: []}
      - deliver:
          payments:
            - [b, 2026-03-02 10:18:00]
        run: {}
        expect:
          emitted:
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, a, 1]

  - name: every payment counts, in the window that holds its time
    steps:
      - deliver:
          payments:
            - [a, 2026-03-02 09:59:59]
            - [a, 2026-03-02 10:00:00]
            - [a, 2026-03-02 10:09:59]
            - [a, 2026-03-02 10:09:59]
            - [A, 2026-03-02 10:05:00]
            - ["a ", 2026-03-02 10:05:00]
            - ["", 2026-03-02 10:05:00]
            - [a, 2026-03-02 10:10:00]
            - [b, 2026-03-02 11:00:00]
        run: {}
        expect:
          emitted:
            - [2026-03-02 09:50:00, 2026-03-02 10:00:00, a, 1]
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, a, 3]
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, A, 1]
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, "a ", 1]
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, "", 1]
            - [2026-03-02 10:10:00, 2026-03-02 10:20:00, a, 1]

  - name: a payment for an open window counts, however far behind
    steps:
      - deliver:
          payments:
            - [a, 2026-03-02 10:14:00]
        run: {}
        expect: {emitted: []}
      - deliver:
          payments:
            - [a, 2026-03-02 10:00:00]
        run: {}
        expect: {emitted: []}
      - deliver:
          payments:
            - [a, 2026-03-02 10:19:00]
        run: {}
        expect:
          emitted:
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, a, 1]

  - name: a payment for a closed window is dropped
    steps:
      - deliver:
          payments:
            - [a, 2026-03-02 10:01:00]
            - [b, 2026-03-02 10:19:00]
        run: {}
        expect:
          emitted:
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, a, 1]
      - deliver:
          payments:
            - [a, 2026-03-02 10:09:00]
            - [c, 2026-03-02 10:05:00]
            - [b, 2026-03-02 10:29:00]
        run: {}
        expect:
          emitted:
            - [2026-03-02 10:10:00, 2026-03-02 10:20:00, b, 1]

  - name: a restart keeps the counts and the watermark
    steps:
      - deliver:
          payments:
            - [a, 2026-03-02 10:01:00]
            - [a, 2026-03-02 10:19:00]
        run: {}
        expect:
          emitted:
            - [2026-03-02 10:00:00, 2026-03-02 10:10:00, a, 1]
      - deliver:
          payments:
            - [a, 2026-03-02 10:02:00]
            - [a, 2026-03-02 10:18:00]
            - [b, 2026-03-02 10:29:00]
        run: {restart: true}
        expect:
          emitted:
            - [2026-03-02 10:10:00, 2026-03-02 10:20:00, a, 2]
