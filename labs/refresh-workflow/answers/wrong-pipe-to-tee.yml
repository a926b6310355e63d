# Caught by: a failed build stops the rest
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
    timeout-minutes: 20
    steps:
      - run: python load.py
        env:
          SOURCE_TOKEN: ${{ secrets.SOURCE_TOKEN }}
      - run: dbt build | tee build.log
      - run: dbt source freshness
      - run: python dashboard.py
