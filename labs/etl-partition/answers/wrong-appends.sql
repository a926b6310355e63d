-- Caught by: running a day again adds nothing
{{ config(materialized='incremental') }}

select movement_id, business_date, portfolio, amount
from {{ source('raw', 'movements') }}
where business_date = date '{{ var("run_date") }}'
