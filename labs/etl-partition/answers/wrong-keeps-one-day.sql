-- Caught by: days can run in any order
{{ config(materialized='table') }}

select movement_id, business_date, portfolio, amount
from {{ source('raw', 'movements') }}
where business_date = date '{{ var("run_date") }}'
