-- Caught by: a newer version may set the amount to NULL, and back
{{ config(materialized='incremental', unique_key='id') }}

with in_window as (
    select * from {{ source('raw', 'changes') }}
    where tick >= {{ var('watermark') }} - {{ var('lookback') }}
        and tick <= {{ var('upper') }}
),

latest as (
    select
        id,
        max(version) as version,
        arg_max(tick, version) as tick,
        arg_max(amount, version) as amount
    from in_window
    group by id
)

select id, version, tick, amount from latest
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
{% endif %}
