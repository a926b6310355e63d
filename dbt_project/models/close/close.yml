models:
  - name: movements
    description: >
      One row for each movement: its highest version. Tombstones stay, so filter on `is_deleted`.
    data_tests:
      - straggler.reconciles:
          name: movements_match_all_deliveries
          arguments:
            to: ref('recomputed_movements')
            key: movement_id
            columns: [version, business_date, portfolio, amount, is_deleted, changed_at]
          config: {tags: [full_history]}
    columns:
      - name: movement_id
        description: The key.
        data_tests:
          - not_null
          - unique:
              config: {tags: [full_history]}
      - name: version
        description: The highest that has been delivered.
      - name: business_date
        description: The day that the movement counts towards.
      - name: portfolio
        description: The book that it belongs to.
      - name: amount
        description: Positive in, negative out.
      - name: is_deleted
        description: True when the movement was withdrawn.
        data_tests: [not_null]
      - name: changed_at
        description: When the bank made this version.
      - name: delivered_at
        description: When this version first reached us.

  - name: stragglers
    description: >
      One row for each delivered version that `movements` should hold and does not, because it came
      beyond the lookback. It has the source's columns. While it has rows, nothing is published.
    data_tests:
      # Only a warning, so that the build goes on to daily_positions, whose refusal gives the repair.
      - is_empty:
          name: no_stragglers
          config: {severity: warn}

  - name: daily_positions
    description: One row for each portfolio and business date with a live movement.
    data_tests:
      - unique:
          name: one_position_for_each_day_and_portfolio
          arguments: {column_name: "business_date || portfolio"}
      - straggler.reconciles:
          name: positions_match_all_movements
          arguments:
            to: ref('recomputed_positions')
            key: [business_date, portfolio]
            columns: [net_amount, movement_count]
          config: {tags: [full_history]}
    columns:
      - name: business_date
        description: The partition.
        data_tests: [not_null]
      - name: portfolio
        description: The book.
        data_tests: [not_null]
      - name: net_amount
        description: The sum of that day's live movements.
        data_tests: [not_null]
      - name: movement_count
        description: How many there are.

  - name: reconciliation
    description: >
      One row for each movement on which the warehouse and the newest approved snapshot disagree,
      with the approved values as `expected_*` and ours as `actual_*`.
    data_tests:
      - is_empty:
          name: warehouse_matches_the_approved_snapshot
    columns:
      - name: movement_id
        description: The key.
      - name: problem
        description: "`missing`, `unexpected`, `duplicated` or `mismatched`."
