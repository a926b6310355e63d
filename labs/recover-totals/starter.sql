-- Task: compare each portfolio with its approved position, as of the cut-off.
-- This compares the positions as they are now, and trusts every sum.
--
-- Read:  python verify.py lesson recover-totals
-- Grade: python verify.py --practice recover-totals
with latest as (
    select * from {{ source('raw', 'movements') }}
    qualify row_number() over (partition by id order by version desc) = 1
),

positions as (
    select portfolio, sum(amount) as amount
    from latest
    group by portfolio
)

select
    portfolio,
    signed.amount as approved,
    positions.amount as published,
    case when signed.amount = positions.amount then 'agrees' else 'differs' end as verdict
from {{ source('raw', 'approved') }} as signed
inner join positions using (portfolio)
