{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='business_date',
    post_hook='delete from {{ this }} where movement_count = 0'
) }}

with touched_days as (
    select distinct unnest([old_date, new_date]) as business_date
    from {{ source('raw', 'changes') }}
)

select
    business_date,
    count(movements.id)::integer as movement_count,
    sum(movements.amount)::decimal(18, 2) as total
from touched_days
left join {{ source('raw', 'movements') }} as movements using (business_date)
group by business_date
