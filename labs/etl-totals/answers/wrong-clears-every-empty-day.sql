-- Caught by: an untouched day keeps its total, whatever the source now holds
{{ config(
    materialized='incremental',
    unique_key='business_date',
    post_hook="
        delete from {{ this }}
        where business_date not in (select business_date from {{ source('raw', 'movements') }})
    "
) }}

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
