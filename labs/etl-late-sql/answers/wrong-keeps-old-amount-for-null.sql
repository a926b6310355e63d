-- Caught by: a newer version may set the amount to NULL, and back
{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='id',
    merge_update_set_expressions={
        'amount': 'coalesce(DBT_INTERNAL_SOURCE.amount, DBT_INTERNAL_DEST.amount)'
    }
) }}

with in_window as (
    select * from {{ source('raw', 'changes') }}
    where tick >= {{ var('watermark') }} - {{ var('lookback') }}
        and tick <= {{ var('upper') }}
),

latest as (
    select * from in_window
    qualify row_number() over (partition by id order by version desc) = 1
)

select id, version, tick, amount from latest
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
{% endif %}
