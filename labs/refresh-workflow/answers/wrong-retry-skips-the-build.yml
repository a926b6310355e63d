# Caught by: a second try that succeeds leaves nothing out
on:
  schedule: [{cron: "30 0 * * *"}]
permissions: {contents: read}
concurrency: refresh
jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - id: load
        run: python load.py
        continue-on-error: true
      - if: steps.load.outcome == 'failure'
        run: python load.py
      - if: steps.load.outcome == 'success'
        run: dbt build
      - run: dbt source freshness
      - run: python dashboard.py
