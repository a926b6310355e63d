# Caught by: every job times out within 20 minutes
on:
  schedule:
    - cron: "30 0 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: refresh
  cancel-in-progress: false
jobs:
  refresh:
    runs-on: ubuntu-latest
    steps:
      - run: python load.py
        timeout-minutes: 20
        env:
          SOURCE_TOKEN: ${{ secrets.SOURCE_TOKEN }}
      - run: dbt build
      - run: dbt source freshness
      - run: python dashboard.py
