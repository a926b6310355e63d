# Caught by: it fires at 00:30 UTC every day, and at no other time
on:
  schedule:
    - cron: "30 0 * * *"
      timezone: Europe/London
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: refresh
  cancel-in-progress: false
jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - run: python load.py
        env:
          SOURCE_TOKEN: ${{ secrets.SOURCE_TOKEN }}
      - run: dbt build
      - run: dbt source freshness
      - run: python dashboard.py
