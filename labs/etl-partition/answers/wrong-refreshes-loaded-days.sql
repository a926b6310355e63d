-- Caught by: other days stay as they were, even if the source has changed them
{{ config(
    materialized='incremental',
    unique_key='business_date',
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
{% if is_incremental() %}
    or business_date in (select business_date from {{ this }})
{% endif %}
