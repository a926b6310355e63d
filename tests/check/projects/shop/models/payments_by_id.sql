{{ config(materialized='incremental') }}

select * from {{ ref('raw_payments') }}
{% if is_incremental() %} where id > (select coalesce(max(id), 0) from {{ this }}) {% endif %}
