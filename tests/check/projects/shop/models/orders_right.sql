{{ config(materialized='incremental', unique_key='id') }}

select * from {{ ref('raw_orders') }}
{% if is_incremental() %}
where order_date >= (select coalesce(max(order_date), date '1900-01-01') from {{ this }}) - 3
{% endif %}
