# The project has the package's name and reads its macros in place, so `straggler.version_merge`
# means the same here as in a project that installs the package, and no `dbt deps` is needed.
name: straggler
version: "0.1.0"
profile: straggler
require-dbt-version: ">=1.11.0"

macro-paths: [macros, packages/straggler/macros]
clean-targets: [target]

flags:
  send_anonymous_usage_stats: false

vars:
  lookback: 3d
