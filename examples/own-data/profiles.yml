own_data:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: "{{ flags.PROFILES_DIR }}/own_data.duckdb"
      threads: 1
      config_options:
        autoinstall_known_extensions: false
