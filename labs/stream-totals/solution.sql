-- One row per window and portfolio: its total in the newest batch that has listed it.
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
{% if is_incremental() %}
    where not exists (
        select 1 from {{ this }} as kept
        where
            kept.window_start = newest.window_start
            and kept.portfolio = newest.portfolio
            and kept.batch_id >= newest.batch_id
    )
{% endif %}
