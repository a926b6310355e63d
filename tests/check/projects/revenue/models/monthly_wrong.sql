-- The months are filtered before lag() looks back, so the first of them has no previous one.
{{ config(materialized='incremental', incremental_strategy='merge', unique_key='month') }}

select month, sum(total) as revenue, lag(sum(total)) over (order by month) as previous
from {{ ref('paid') }}
{% if is_incremental() %}
where month >= (select coalesce(max(month), date '1900-01-01') from {{ this }}) - interval 1 month
{% endif %}
group by month
