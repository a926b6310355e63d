-- Caught by: a movement after the cut-off does not count
with as_of_cut_off as (
    select * from {{ source('raw', 'movements') }}
    where changed_at::time <= (select cut_off::time from {{ source('raw', 'sign_off') }})
    qualify row_number() over (partition by id order by version desc) = 1
),

positions as (
    select portfolio, sum(amount) as amount, count(*) > count(amount) as has_unknown
    from as_of_cut_off
    group by portfolio
),

sides as (
    select
        portfolio,
        coalesce(signed.amount, 0) as approved,
        case when has_unknown then null else coalesce(positions.amount, 0) end as published
    from {{ source('raw', 'approved') }} as signed
    full join positions using (portfolio)
)

select
    *,
    case
        when published is null then 'unknown'
        when published = approved then 'agrees'
        else 'differs'
    end as verdict
from sides
