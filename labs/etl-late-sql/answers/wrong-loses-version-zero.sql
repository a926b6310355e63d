-- Caught by: versions are numbers, from 0 to beyond 9
{{ config(materialized='incremental', unique_key='id') }}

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
where version > coalesce((select kept.version from {{ this }} as kept where kept.id = latest.id), 0)
{% endif %}
