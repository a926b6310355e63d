-- Caught by: an empty first build can be filled later, to the cent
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
    count(*) as movement_count,
    sum(amount::double)::decimal(18, 2) as total
from {{ source('raw', 'movements') }}
where business_date in (select business_date from touched_days)
group by business_date
