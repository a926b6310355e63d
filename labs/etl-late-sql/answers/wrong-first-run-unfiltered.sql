-- Caught by: the first run reads only the window, both ends included
{{ config(materialized='incremental', unique_key='id') }}

with in_window as (
    select * from {{ source('raw', 'changes') }}
    {% if is_incremental() %}
    where tick >= {{ var('watermark') }} - {{ var('lookback') }}
        and tick <= {{ var('upper') }}
    {% endif %}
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
