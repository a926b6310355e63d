models:
  - name: recomputed_movements
    description: >
      One row for each movement, worked out from all deliveries up to the watermark. The test
      `movements_match_all_deliveries` compares it with `movements`.

  - name: recomputed_positions
    description: >
      One row for each portfolio and business date, worked out from all of `movements`. The test
      `positions_match_all_movements` compares it with `daily_positions`.
