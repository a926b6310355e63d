# Caught by: runs take turns in the group refresh
on:
  schedule:
    - cron: "30 0 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: refresh-${{ github.ref }}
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
