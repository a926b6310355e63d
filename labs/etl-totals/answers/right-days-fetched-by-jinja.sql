{{ config(
    materialized='incremental',
    unique_key='business_date',
    post_hook='delete from {{ this }} where total is null'
) }}

{% set query %}
select old_date from {{ source('raw', 'changes') }}
union
select new_date from {{ source('raw', 'changes') }}
{% endset %}
{% set days = run_query(query).columns[0].values() | select | list if execute else [] %}
{{ log('touched: ' ~ days | length, info=true) }}

select business_date, count(id) as movement_count, sum(amount) as total
from unnest([{% for day in days %}'{{ day }}', {% endfor %}]::date[]) as touched (business_date)
left join {{ source('raw', 'movements') }} using (business_date)
group by business_date
