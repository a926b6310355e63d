-- When a late view joins two sessions, the second one's row stays behind.
{{ config(materialized='incremental', unique_key=['visitor_id', 'session_number']) }}

select * from {{ ref('session_bounds') }}
{% if is_incremental() %}
where visitor_received_at >= (select coalesce(max(visitor_received_at), '1900-01-01') from {{ this }})
{% endif %}
