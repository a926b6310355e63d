-- Task: after a run, the table's rows for run_date are exactly the source's,
-- and every other day is as it was. This model is right on most days.
--
-- Read:  python verify.py lesson etl-partition
-- Grade: python verify.py --practice etl-partition
{{ config(materialized='incremental', unique_key='business_date') }}

select movement_id, business_date, portfolio, amount
from {{ source('raw', 'movements') }}
where business_date = date '{{ var('run_date') }}'
