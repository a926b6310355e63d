-- Caught by: a running total replaces the one before it
{{ config(materialized='incremental', unique_key=['window_start', 'portfolio']) }}

with everything as (
    select distinct * from {{ source('raw', 'updates') }}
    {% if is_incremental() %}
        union by name
        select * from {{ this }}
    {% endif %}
)

select
    max(batch_id) as batch_id,
    window_start,
    portfolio,
    sum(total) as total
from everything
group by window_start, portfolio
