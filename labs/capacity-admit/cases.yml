# A plan that exists is judged by oracle.py, since many are right.
cases:
  - name: priority does not interrupt a running job
    steps:
      - call:
          jobs:
            - {id: load-movements, priority: 0, release_at: 0, duration: 2, units: 4, deadline: 3}
            - {id: regulatory-report, priority: 1, release_at: 4, duration: 4, units: 4, deadline: 9}
            - {id: archive, priority: 9, release_at: 0, duration: 6, units: 3, deadline: 14}
          owned: 6
          borrowed: 0
          until: 0
        judged: true

  - name: a job may finish exactly at its deadline
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 2, units: 1, deadline: 2}
            - {id: b, priority: 0, release_at: 0, duration: 3, units: 1, deadline: 5}
          owned: 1
          borrowed: 0
          until: 0
        judged: true

  - name: no jobs need no change
    steps:
      - call:
          jobs: []
          owned: 1
          borrowed: 0
          until: 0
        judged: true

  - name: borrowed capacity may be used while it is there
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 2, units: 2, deadline: 2}
            - {id: b, priority: 0, release_at: 0, duration: 2, units: 2, deadline: 2}
          owned: 2
          borrowed: 2
          until: 5
        judged: true

  - name: borrowed capacity is taken back
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 3, units: 2, deadline: 3}
            - {id: b, priority: 1, release_at: 0, duration: 3, units: 2, deadline: 6}
          owned: 2
          borrowed: 2
          until: 2
        judged: true

  - name: a job may finish exactly when the loan ends
    steps:
      - call:
          jobs:
            - {id: large, priority: 5, release_at: 0, duration: 3, units: 4, deadline: 9}
            - {id: small, priority: 0, release_at: 0, duration: 1, units: 1, deadline: 4}
          owned: 2
          borrowed: 2
          until: 3
        judged: true

  - name: a job may outlast the loan if it then fits in what is owned
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 2, units: 2, deadline: 2}
            - {id: b, priority: 0, release_at: 0, duration: 4, units: 2, deadline: 4}
          owned: 2
          borrowed: 2
          until: 2
        judged: true

  - name: a loan that ends too soon does not help
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 3, units: 2, deadline: 3}
            - {id: b, priority: 0, release_at: 0, duration: 3, units: 2, deadline: 3}
          owned: 2
          borrowed: 2
          until: 2
        returns: null

  - name: no job starts on a loan that has just ended
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 2, duration: 1, units: 3, deadline: 5}
          owned: 2
          borrowed: 2
          until: 2
        returns: null

  - name: more capacity does not shorten a job
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 4, units: 1, deadline: 3}
          owned: 6
          borrowed: 6
          until: 15
        returns: null

  - name: a job cannot be released before its input is there
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 2, duration: 2, units: 1, deadline: 4}
            - {id: b, priority: 0, release_at: 1, duration: 2, units: 1, deadline: 5}
          owned: 1
          borrowed: 0
          until: 0
        returns: null

  - name: the earliest deadline need not go first
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 1, duration: 1, units: 1, deadline: 4}
            - {id: b, priority: 0, release_at: 0, duration: 3, units: 1, deadline: 5}
            - {id: c, priority: 0, release_at: 4, duration: 2, units: 1, deadline: 6}
          owned: 1
          borrowed: 0
          until: 0
        judged: true

  - name: the most urgent job may have to wait
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 3, units: 1, deadline: 5}
            - {id: b, priority: 10, release_at: 0, duration: 2, units: 1, deadline: 2}
          owned: 1
          borrowed: 0
          until: 0
        judged: true

  - name: several jobs may have to be held back
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 3, units: 1, deadline: 8}
            - {id: b, priority: 0, release_at: 0, duration: 3, units: 1, deadline: 8}
            - {id: c, priority: 0, release_at: 0, duration: 3, units: 1, deadline: 8}
            - {id: d, priority: 5, release_at: 1, duration: 2, units: 3, deadline: 3}
          owned: 3
          borrowed: 0
          until: 0
        judged: true

  - name: a job that can never fit leaves no plan
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 1, units: 1, deadline: 9}
            - {id: b, priority: 9, release_at: 0, duration: 1, units: 5, deadline: 9}
          owned: 2
          borrowed: 2
          until: 9
        returns: null

  - name: a job may have to wait until the last moment
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 2, units: 100, deadline: 15}
            - {id: b, priority: 1, release_at: 1, duration: 9, units: 1, deadline: 10}
            - {id: c, priority: 1, release_at: 11, duration: 2, units: 1, deadline: 13}
          owned: 100
          borrowed: 0
          until: 0
        judged: true

  - name: a job may have to be released at its last possible start
    steps:
      - call:
          jobs:
            - {id: a, priority: 0, release_at: 0, duration: 2, units: 1, deadline: 4}
            - {id: b, priority: 5, release_at: 1, duration: 1, units: 1, deadline: 2}
          owned: 1
          borrowed: 0
          until: 0
        judged: true
