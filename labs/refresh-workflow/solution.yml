name: Daily refresh

on:
  schedule:
    - cron: "30 0 * * *" # 06:00 in Pune
  workflow_dispatch:

permissions:
  contents: read

# A second run waits for the first.
concurrency:
  group: refresh
  cancel-in-progress: false

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: pip install -r requirements.txt
      - run: python load.py
        env:
          SOURCE_TOKEN: ${{ secrets.SOURCE_TOKEN }}
      - run: dbt build
      - run: dbt source freshness
      - run: python dashboard.py
