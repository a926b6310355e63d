{{ config(materialized='table') }}
with grouped as (
    select
        i.id,
        i.checksum,
        i.stopped_at,
        count(*) filter (h.state = 'success') > 0 as claimed,
        arg_max(l, l.seen_at) as look
    from {{ source('raw', 'intervals') }} as i
    left join {{ source('raw', 'history') }} as h on h.id = i.id
    left join {{ source('raw', 'looks') }} as l on l.id = i.id
    group by all
)

select
    id, claimed, look.found, look.seen_at, look.seen_in,
    coalesce(
        case when look.found = 'complete' and look.checksum = checksum then 'confirmed' end,
        case when look.found = 'nothing' and not claimed and look.seen_at > stopped_at then 'absent' end,
        'unresolved'
    ) as status
from grouped
