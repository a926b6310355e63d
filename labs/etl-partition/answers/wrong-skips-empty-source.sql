-- Caught by: an empty source is an empty day, on the first run or later
{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }}
        where business_date = date '{{ var('run_date') }}'
            and exists (select 1 from {{ source('raw', 'movements') }})
        {% endif %}
    "
) }}

select movement_id, business_date, portfolio, amount
from {{ source('raw', 'movements') }}
where business_date = date '{{ var("run_date") }}'
