-- Caught by: nothing there after the writers stopped is absent
with latest as (
    select * from {{ source('raw', 'looks') }}
    qualify row_number() over (partition by id order by seen_at desc) = 1
),

successes as (
    select distinct id from {{ source('raw', 'history') }}
    where state = 'success'
)

select
    intervals.id,
    case
        when latest.found = 'complete' and latest.checksum = intervals.checksum then 'confirmed'
        when latest.found = 'nothing' and latest.seen_at > intervals.stopped_at
            and latest.checksum is null and successes.id is null then 'absent'
        else 'unresolved'
    end as status,
    successes.id is not null as claimed,
    latest.found,
    latest.seen_at,
    latest.seen_in
from {{ source('raw', 'intervals') }} as intervals
left join latest on intervals.id = latest.id
left join successes on intervals.id = successes.id
