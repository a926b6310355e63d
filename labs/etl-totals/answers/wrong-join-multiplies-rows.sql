-- Caught by: repeated changes and reruns count nothing twice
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
    union all
    select new_date from {{ source('raw', 'changes') }}
)

select
    business_date,
    count(*) as movement_count,
    sum(amount) as total
from {{ source('raw', 'movements') }}
inner join touched_days using (business_date)
group by business_date
