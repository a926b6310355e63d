# This was copied from a workflow that runs tests. Make it a daily refresh.
name: Daily refresh

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: write-all

concurrency:
  group: refresh-${{ github.ref }}
  cancel-in-progress: true

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: pip install -r requirements.txt
      - run: dbt build
      - run: python load.py
        env:
          SOURCE_TOKEN: ${{ secrets.SOURCE_TOKEN }}
      - run: python dashboard.py
      - run: dbt source freshness
