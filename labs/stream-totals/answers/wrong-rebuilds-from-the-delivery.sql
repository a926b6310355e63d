-- Caught by: a group that a batch leaves out keeps its total
{{ config(materialized='table') }}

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
