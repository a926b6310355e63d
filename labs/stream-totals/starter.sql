-- Task: keep each window and portfolio's current total. This model adds up
-- whatever the stream sends, which is right until a group is sent again.
--
-- Read:  python verify.py lesson stream-totals
-- Grade: python verify.py --practice stream-totals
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
    sum(total) as total
from everything
group by window_start, portfolio
