seeds:
  - name: raw_orders
    columns:
      - {name: id, data_tests: [unique]}
  - name: raw_payments
    columns:
      - {name: id, data_tests: [unique]}
