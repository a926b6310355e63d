select id from {{ source('raw', 'events') }} where id <= {{ var('bound') }}
