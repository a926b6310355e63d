"on":
  schedule:
    - cron: 0 6 * * SUN-SAT
      timezone: Asia/Kolkata
jobs:
  all:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions: read-all
    concurrency: refresh
    env:
      SOURCE_TOKEN: ${{ secrets.SOURCE_TOKEN }}
    steps:
      - shell: bash
        run: |
          test -n "$SOURCE_TOKEN" || { echo "SOURCE_TOKEN is not set"; exit 1; }
          python3 load.py  # not `|| true`
          (cd warehouse && dbt build \
            --target prod 2>&1 | tee build.log)
          dbt source freshness; python3 dashboard.py
