-- Caught by: a day that has become empty is cleared
{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }}
        where business_date = date '{{ var('run_date') }}'
            and business_date in (select business_date from {{ source('raw', 'movements') }})
        {% endif %}
    "
) }}

select movement_id, business_date, portfolio, amount
from {{ source('raw', 'movements') }}
where business_date = date '{{ var("run_date") }}'
