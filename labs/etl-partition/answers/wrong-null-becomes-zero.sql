-- Caught by: values are copied exactly, NULLs too
{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }}
        where business_date = date '{{ var('run_date') }}'
        {% endif %}
    "
) }}

select movement_id, business_date, portfolio, coalesce(amount, 0) as amount
from {{ source('raw', 'movements') }}
where business_date = date '{{ var("run_date") }}'
