name: refresh
on:
  schedule:
    - cron: 30 0 * * 1-5
    - cron: 30 0 * * 0,6
  workflow_dispatch: {}
permissions: {}
concurrency:
  group: ${{ github.workflow }}
  queue: max
jobs:
  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions: &read-only
      contents: read
    steps:
      - &checkout
        uses: actions/checkout@v5
      - run: python dashboard.py
  build:
    needs: [load]
    if: always() && needs.load.result == 'success'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions: *read-only
    steps:
      - *checkout
      - run: dbt build && dbt source freshness
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          path: logs/
  load:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions: *read-only
    steps:
      - *checkout
      - run: python load.py
  alarm:
    needs: publish
    if: failure()
    runs-on: ubuntu-latest
    timeout-minutes: 1
    permissions: *read-only
    steps:
      - run: echo "The refresh failed." >> "$GITHUB_STEP_SUMMARY"
