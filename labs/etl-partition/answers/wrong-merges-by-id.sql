-- Caught by: a rerun takes corrections, additions and removals
{{ config(materialized='incremental', unique_key=['business_date', 'movement_id']) }}

select movement_id, business_date, portfolio, amount
from {{ source('raw', 'movements') }}
where business_date = date '{{ var("run_date") }}'
