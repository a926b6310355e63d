-- One row for each delivery file that has passed its checks.
{{ config(materialized='state_table') }}

select
    cast(null as {{ dbt.type_string() }}) as file_name,
    cast(null as bigint) as size_bytes,
    cast(null as timestamp) as modified_at,
    cast(null as timestamp) as first_delivered_at,
    cast(null as bigint) as seen_after_run
where false
