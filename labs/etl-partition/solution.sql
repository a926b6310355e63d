-- The source's rows for each day, as they were when that day last ran.
-- The hook takes the day from the var, so it also clears a day that has no rows.
-- It shares the insert's transaction, so a failed run undoes it.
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
where business_date = date '{{ var('run_date') }}'
