-- One row per id: its highest version among the rows that any run has read.
{{ config(materialized='incremental', unique_key='id') }}

with in_window as (
    select * from {{ source('raw', 'changes') }}
    where tick >= {{ var('watermark') }} - {{ var('lookback') }}
        and tick <= {{ var('upper') }}
),

-- Rows that tie on version are exact copies, so any one of them will do.
latest as (
    select * from in_window
    qualify row_number() over (partition by id order by version desc) = 1
)

select id, version, tick, amount from latest
{% if is_incremental() %}
-- dbt replaces a row with whatever is selected, so hold back what is not newer.
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
{% endif %}
