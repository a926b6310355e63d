models:
  - name: stg_page_views
    columns:
      - {name: page_view_id, data_tests: [unique, not_null]}
