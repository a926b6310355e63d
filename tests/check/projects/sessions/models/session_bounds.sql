{{ config(materialized='ephemeral') }}

select
    visitor_id,
    session_number,
    min(viewed_at) as started_at,
    count(*) as page_views,
    max(max(received_at)) over (partition by visitor_id) as visitor_received_at
from {{ ref('sessionised') }}
group by visitor_id, session_number
