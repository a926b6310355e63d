-- Caught by: a higher version outside the window waits until a run reads it
{{ config(materialized='incremental', unique_key='id') }}

with in_window as (
    select * from {{ source('raw', 'changes') }}
    where tick >= {{ var('watermark') }} - {{ var('lookback') }}
        and tick <= {{ var('upper') }}
),

latest as (
    select distinct * from in_window
    where version = (
        select max(other.version) from {{ source('raw', 'changes') }} as other
        where other.id = in_window.id
    )
)

select id, version, tick, amount from latest
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
{% endif %}
