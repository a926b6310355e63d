-- Caught by: a day that a correction empties has no row
{{ config(materialized='incremental', unique_key='business_date') }}

with touched_days as (
    select old_date as business_date from {{ source('raw', 'changes') }}
    union
    select new_date from {{ source('raw', 'changes') }}
)

select
    business_date,
    count(*) as movement_count,
    sum(amount) as total
from {{ source('raw', 'movements') }}
where business_date in (select business_date from touched_days)
group by business_date
