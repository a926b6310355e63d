-- Replaces all of a visitor's sessions, since a late view can join two of them.
{{ config(materialized='incremental', unique_key='visitor_id') }}

select * from {{ ref('session_bounds') }}
{% if is_incremental() %}
where visitor_received_at >= (select coalesce(max(visitor_received_at), '1900-01-01') from {{ this }})
{% endif %}
