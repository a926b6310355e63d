{{ config(materialized='incremental', unique_key=['window_start', 'portfolio']) }}

with everything as (
    select * from {{ source('raw', 'updates') }}
    {% if is_incremental() %}
        union all by name
        select * from {{ this }}
    {% endif %}
)

select
    max(batch_id) as batch_id,
    window_start,
    portfolio,
    arg_max(total, batch_id) as total
from everything
group by window_start, portfolio
