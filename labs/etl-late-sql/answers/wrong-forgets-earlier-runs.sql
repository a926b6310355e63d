-- Caught by: an empty window leaves the table as it was
{{ config(materialized='table') }}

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
