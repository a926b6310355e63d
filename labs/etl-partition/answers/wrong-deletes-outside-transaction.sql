-- Caught by: a run without its source leaves the table as it was
{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook=before_begin("
        {% if is_incremental() %}
        delete from {{ this }}
        where business_date = date '{{ var('run_date') }}'
        {% endif %}
    ")
) }}

select movement_id, business_date, portfolio, amount
from {{ source('raw', 'movements') }}
where business_date = date '{{ var("run_date") }}'
