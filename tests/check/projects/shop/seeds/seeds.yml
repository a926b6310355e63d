seeds:
  - name: raw_orders
    columns:
      - {name: id, data_tests: [unique]}
