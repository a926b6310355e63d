-- Numbers every page view of each visitor who has a new one.
{{ config(materialized='incremental', unique_key='page_view_id') }}

with views as (
    select * from {{ ref('stg_page_views') }}
    where path <> '/health'
    {% if is_incremental() %}
    {% set cursor = var('cursor', 'received_at') %}
    and visitor_id in (
        select visitor_id from {{ ref('stg_page_views') }}
        where {{ cursor }} >= (select coalesce(max({{ cursor }}), '1900-01-01') from {{ this }})
    )
    {% endif %}
),

gaps as (
    select *, lag(viewed_at) over visits as previous_at
    from views
    window visits as (partition by visitor_id order by viewed_at, page_view_id)
)

select
    page_view_id, visitor_id, path, viewed_at, received_at,
    sum(
        case when {{ dbt.datediff('previous_at', 'viewed_at', 'minute') }} <= {{ var('idle_minutes') }}
        then 0 else 1 end
    ) over (partition by visitor_id order by viewed_at, page_view_id) as session_number
from gaps
