-- What `daily_positions` should hold, from every day of `movements`.
{{ config(materialized='ephemeral') }}

select
    business_date,
    portfolio,
    sum(amount) as net_amount,
    count(*) as movement_count
from {{ ref('movements') }}
where not is_deleted
group by business_date, portfolio
