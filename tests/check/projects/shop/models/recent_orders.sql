{{ config(materialized='incremental', unique_key='id') }}

select * from {{ ref('raw_orders') }}
{% if is_incremental() %} where order_date >= current_date - 3 {% endif %}
