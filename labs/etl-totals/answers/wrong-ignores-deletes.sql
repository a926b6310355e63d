-- Caught by: a deleted movement leaves its day
{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }} where business_date in (
            select unnest([old_date, new_date]) from {{ source('raw', 'changes') }} where new_date is not null
        )
        {% endif %}
    "
) }}

with touched_days as (
    select old_date as business_date from {{ source('raw', 'changes') }} where new_date is not null
    union
    select new_date from {{ source('raw', 'changes') }} where new_date is not null
)

select
    business_date,
    count(*) as movement_count,
    sum(amount) as total
from {{ source('raw', 'movements') }}
where business_date in (select business_date from touched_days)
group by business_date
