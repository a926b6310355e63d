-- Caught by: a day that a correction empties has no row
{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }} where business_date in (
            select unnest([old_date, new_date]) from {{ source('raw', 'changes') }}
        )
        {% endif %}
    "
) }}

with touched_days as (
    select old_date as business_date from {{ source('raw', 'changes') }}
    union
    select new_date from {{ source('raw', 'changes') }}
)

select
    business_date,
    count(id) as movement_count,
    coalesce(sum(amount), 0) as total
from touched_days
left join {{ source('raw', 'movements') }} using (business_date)
where business_date is not null
group by business_date
