-- Caught by: a day is touched even if its movement has moved on since
{{ config(
    materialized='incremental',
    unique_key='business_date',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }} where business_date in (
            select old_date from {{ source('raw', 'changes') }}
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
    sum(amount) as total
from {{ source('raw', 'movements') }}
where business_date in (select business_date from touched_days)
group by business_date
