-- Caught by: the first run loads only its own day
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

select movement_id, business_date, portfolio, amount
from {{ source('raw', 'movements') }}
{% if is_incremental() %}
where business_date = date '{{ var("run_date") }}'
{% endif %}
