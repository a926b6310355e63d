# `exits` gives a command's exit status at each try, and the last repeats. Other commands succeed.
cases:
  - name: GitHub accepts the workflow
    steps:
      - call: {ask: accepted}
        judged: true

  - name: it fires at 00:30 UTC every day, and at no other time
    steps:
      - call: {ask: times, first: 2026-01-01, days: 10227}
        judged: true

  - name: nothing else starts it but a person
    steps:
      - call: {ask: triggers}
        judged: true

  - name: runs take turns in the group refresh
    steps:
      - call: {ask: group}
        judged: true

  - name: a running load is never cancelled
    steps:
      - call: {ask: cancelling}
        judged: true

  - name: every token reads contents and writes nothing
    steps:
      - call: {ask: permissions}
        judged: true

  - name: every job times out within 20 minutes
    steps:
      - call: {ask: timeouts}
        judged: true

  - name: the four commands run in order
    steps:
      - call: {ask: run, event: schedule}
        judged: true

  - name: a manual run leaves none of them out
    steps:
      - call: {ask: run, event: workflow_dispatch}
        judged: true

  - name: a failed load stops the rest
    steps:
      - call: {ask: run, event: schedule, exits: {python load.py: [1]}}
        judged: true
      - call: {ask: run, event: schedule, exits: {python load.py: [2]}}
        judged: true
      - call: {ask: run, event: workflow_dispatch, exits: {python load.py: [1]}}
        judged: true

  - name: a failed build stops the rest
    steps:
      - call: {ask: run, event: schedule, exits: {dbt build: [1]}}
        judged: true
      - call: {ask: run, event: schedule, exits: {dbt build: [2]}}
        judged: true
      - call: {ask: run, event: workflow_dispatch, exits: {dbt build: [1]}}
        judged: true

  - name: stale sources stop the dashboard
    steps:
      - call: {ask: run, event: schedule, exits: {dbt source freshness: [1]}}
        judged: true
      - call: {ask: run, event: schedule, exits: {dbt source freshness: [2]}}
        judged: true
      - call: {ask: run, event: workflow_dispatch, exits: {dbt source freshness: [1]}}
        judged: true

  - name: a failed dashboard fails the run
    steps:
      - call: {ask: run, event: schedule, exits: {python dashboard.py: [1]}}
        judged: true
      - call: {ask: run, event: schedule, exits: {python dashboard.py: [2]}}
        judged: true
      - call: {ask: run, event: workflow_dispatch, exits: {python dashboard.py: [1]}}
        judged: true

  - name: a second try that succeeds leaves nothing out
    steps:
      - call: {ask: run, event: schedule, exits: {python load.py: [1, 0]}}
        judged: true
      - call: {ask: run, event: schedule, exits: {dbt build: [1, 0]}}
        judged: true
      - call: {ask: run, event: schedule, exits: {dbt source freshness: [1, 0]}}
        judged: true

  - name: no secret is printed
    steps:
      - call: {ask: secrets}
        judged: true
