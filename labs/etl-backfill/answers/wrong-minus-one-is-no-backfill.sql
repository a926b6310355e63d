-- Caught by: a backfill may reach from below zero to beyond the watermark
{{ config(materialized='incremental', unique_key='id') }}

{% set is_backfill = var('backfill_from', -1) != -1 %}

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
    qualify row_number() over (partition by id order by version desc) = 1
)

select id, version, tick, amount from latest
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
{% endif %}
