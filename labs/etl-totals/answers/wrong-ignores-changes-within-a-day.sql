-- Caught by: a touched day is totalled from all of its movements
{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }} where business_date in (
            select unnest([old_date, new_date]) from {{ source('raw', 'changes') }}
            where old_date is distinct from new_date
        )
        {% endif %}
    "
) }}

with touched_days as (
    select old_date as business_date from {{ source('raw', 'changes') }}
    where old_date is distinct from new_date
    union
    select new_date from {{ source('raw', 'changes') }}
    where old_date is distinct from new_date
)

select
    business_date,
    count(*) as movement_count,
    sum(amount) as total
from {{ source('raw', 'movements') }}
where business_date in (select business_date from touched_days)
group by business_date
