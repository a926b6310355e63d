-- Caught by: an old batch replayed after a newer one changes nothing
{{ config(materialized='incremental', unique_key=['window_start', 'portfolio']) }}

with newest as (
    select * from {{ source('raw', 'updates') }}
    qualify row_number() over (partition by window_start, portfolio order by batch_id desc) = 1
)

select
    batch_id,
    window_start,
    portfolio,
    total
from newest
