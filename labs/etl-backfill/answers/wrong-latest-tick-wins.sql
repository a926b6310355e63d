-- Caught by: within a backfill the highest version wins, whatever its tick or amount
{{ config(materialized='incremental', unique_key='id') }}

{% set is_backfill = var('backfill_from', none) is not none %}

with in_range as (
    select * from {{ source('raw', 'changes') }}
    {% if is_backfill %}
    where tick >= {{ var('backfill_from') }}
        and tick <= {{ var('backfill_to') }}
    {% else %}
    where tick >= {{ var('watermark') }} - {{ var('lookback') }}
        and tick <= {{ var('upper') }}
    {% endif %}
),

latest as (
    select * from in_range
    qualify row_number() over (partition by id order by tick desc) = 1
)

select id, version, tick, amount from latest
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
{% endif %}
