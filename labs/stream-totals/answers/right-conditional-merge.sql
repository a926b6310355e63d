{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key=['portfolio', 'window_start'],
    merge_update_condition='DBT_INTERNAL_SOURCE.batch_id > DBT_INTERNAL_DEST.batch_id'
) }}

select distinct on (portfolio, window_start)
    portfolio,
    window_start,
    total,
    batch_id
from {{ source('raw', 'updates') }}
order by batch_id desc
