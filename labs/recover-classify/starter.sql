-- Task: class each interval by the evidence. This believes the history, which
-- is right on every day but the one after a restore.
--
-- Read:  python verify.py lesson recover-classify
-- Grade: python verify.py --practice recover-classify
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
    case when successes.id is null then 'absent' else 'confirmed' end as status,
    successes.id is not null as claimed,
    latest.found,
    latest.seen_at,
    latest.seen_in
from {{ source('raw', 'intervals') }} as intervals
left join latest on intervals.id = latest.id
left join successes on intervals.id = successes.id
