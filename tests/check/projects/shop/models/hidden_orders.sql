-- The predicate hides an old row from the merge, which then inserts it again.
{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='id',
    incremental_predicates=["DBT_INTERNAL_DEST.order_date > current_date - interval 90 day"],
) }}

select * from {{ ref('raw_orders') }}
