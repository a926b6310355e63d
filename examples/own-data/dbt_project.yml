name: own_data
profile: own_data
require-dbt-version: ">=1.11.0"

flags:
  send_anonymous_usage_stats: false

vars:
  lookback: 28d
