-- One row per day that had movements when a change last touched it.
-- An emptied day gives no row to replace the old one with, so the hook deletes it.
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
    sum(amount) as total
from {{ source('raw', 'movements') }}
where business_date in (select business_date from touched_days)
group by business_date
