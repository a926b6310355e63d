-- Caught by: a movement that changes day stays in the old one until that is rerun
{{ config(
    materialized='incremental',
    unique_key='movement_id',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }}
        where business_date = date '{{ var('run_date') }}'
        {% endif %}
    "
) }}

select movement_id, business_date, portfolio, amount
from {{ source('raw', 'movements') }}
where business_date = date '{{ var("run_date") }}'
