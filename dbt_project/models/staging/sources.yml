sources:
  - name: bank
    description: What a fictional bank's booking system sends. All times are UTC.
    tables:
      - name: movements
        description: >
          One file for each delivery. A change to a movement is a new row with a higher version.
          Rows come late, twice and out of order. Every file is held to these columns and types.
        config:
          loaded_at_field: delivered_at
          # The bank delivers daily: one missed delivery warns, and two fail.
          freshness:
            warn_after: {count: 26, period: hour}
            error_after: {count: 48, period: hour}
          meta:
            external_location: ../data/deliveries/*.parquet
        columns:
          - name: movement_id
            data_type: bigint
            description: Identifies a movement through all its versions.
          - name: version
            data_type: integer
            description: The highest is the truth, whenever it arrives.
          - name: business_date
            data_type: date
            description: The day that the movement counts towards. It only partitions.
            config: {meta: {optional_in_tombstone: true}}
          - name: portfolio
            data_type: varchar
            description: The book that the movement belongs to.
            config: {meta: {optional_in_tombstone: true}}
          - name: amount
            data_type: decimal(18,2)
            description: Positive in, negative out.
            config: {meta: {optional_in_tombstone: true}}
          - name: is_deleted
            data_type: boolean
            description: True in a tombstone, the version that withdraws a movement.
          - name: changed_at
            data_type: timestamp
            description: When the bank made this version. The lookback applies to it.
          - name: delivered_at
            data_type: timestamp
            description: When the row reached us. It decides what a run can see.

      - name: approved_movements
        description: >
          One file for each signed-off close: every live movement from `covers_from` on, as the
          bank knew it from what it had delivered by `cut_off`.
        config:
          meta:
            external_location: ../data/approved/*.parquet
        columns:
          - {name: cut_off, data_type: timestamp, description: The snapshot's logical time.}
          - {name: covers_from, data_type: date, description: The first business date covered.}
          - {name: movement_id, data_type: bigint, description: Unique within a snapshot.}
          - {name: business_date, data_type: date, description: The approved day.}
          - {name: portfolio, data_type: varchar, description: The approved book.}
          - {name: amount, data_type: "decimal(18,2)", description: The approved amount.}
