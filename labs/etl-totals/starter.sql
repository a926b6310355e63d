-- Task: work out again the totals of the days that the changes touch, and
-- leave the other days alone. This model is right until a movement leaves a day.
--
-- Read:  python verify.py lesson etl-totals
-- Grade: python verify.py --practice etl-totals
{{ config(materialized='incremental', unique_key='business_date') }}

with touched_days as (
    select new_date as business_date from {{ source('raw', 'changes') }}
)

select
    business_date,
    count(*) as movement_count,
    sum(amount) as total
from {{ source('raw', 'movements') }}
where business_date in (select business_date from touched_days)
group by business_date
