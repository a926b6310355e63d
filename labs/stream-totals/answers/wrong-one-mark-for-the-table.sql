-- Caught by: a batch that was overtaken still counts where it is the newest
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
    where batch_id >= (select coalesce(max(batch_id), 0) from {{ this }})
{% endif %}
