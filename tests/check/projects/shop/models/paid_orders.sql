-- A payment for an order that has left the lookback is never added.
{{ config(materialized='incremental', unique_key='id') }}

select orders.id, orders.order_date, sum(payments.cents) as cents
from {{ ref('raw_orders') }} as orders
left join {{ ref('raw_payments') }} as payments on orders.id = payments.order_id
{% if is_incremental() %}
where order_date >= (select coalesce(max(order_date), date '1900-01-01') from {{ this }}) - 7
{% endif %}
group by all
