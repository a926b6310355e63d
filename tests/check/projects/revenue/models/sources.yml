sources:
  - name: billing
    config:
      meta: {external_location: "data/{name}.csv"}
    tables:
      - name: invoices
        config: {loaded_at_field: _loaded_at}
        columns:
          - {name: invoice_id, data_tests: [unique]}
      - name: customers
