# DuckDB resolves a relative path against the working directory. Anchoring it to this file gives
# one database wherever dbt is started.
straggler:
  target: dev
  outputs:
    dev: &duckdb
      type: duckdb
      path: "{{ env_var('STRAGGLER_DATABASE', flags.PROFILES_DIR ~ '/warehouse.duckdb') }}"
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        memory_limit: "{{ env_var('STRAGGLER_MEMORY_LIMIT', '2GB') }}"
      module_paths: ["{{ flags.PROFILES_DIR }}/plugins"]
      plugins:
        - module: one_build_at_a_time
    scratch:
      <<: *duckdb
      path: "{{ flags.PROFILES_DIR }}/scratch.duckdb"
