select id as page_view_id, visitor_id, path, viewed_at, received_at
from {{ ref('page_views') }}
