on:
  schedule: [{cron: "30 0 * * *"}]
permissions: {contents: read, actions: none}
concurrency: {group: refresh, cancel-in-progress: "${{ github.event_name == 'push' }}"}
jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: ${{ 20 }}
    steps:
      - run: if [ -f requirements.txt ]; then pip install -r requirements.txt; fi
      - run: |
          for try in 1 2 3; do
            python load.py && exit 0
            sleep 30
          done
          exit 1
      - run: |
          set +e
          dbt build
          status=$?
          cat logs/dbt.log
          exit $status
      - run: dbt source freshness || exit 1
      - if: success()
        run: python dashboard.py
