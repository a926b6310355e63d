{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='id',
    merge_update_condition='DBT_INTERNAL_SOURCE.version > DBT_INTERNAL_DEST.version'
) }}

select distinct on (id) * from {{ source('raw', 'delivery') }}
order by id, version desc
