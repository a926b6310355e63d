{{ config(materialized='table') }}
with counted as (
    select arg_max(portfolio, version) as portfolio, arg_max_null(amount, version) as amount
    from {{ source('raw', 'movements') }}, {{ source('raw', 'sign_off') }}
    where changed_at <= cut_off
    group by id
),

names as (
    select portfolio from counted
    union
    select portfolio from {{ source('raw', 'approved') }}
)

select
    *,
    case published = approved when true then 'agrees' when false then 'differs' else 'unknown' end
        as verdict
from (select
    names.portfolio,
    coalesce(a.amount, 0)::decimal(18, 2) as approved,
    (
        select case when count(*) = count(c.amount) then coalesce(sum(c.amount), 0) end
        from counted as c where c.portfolio = names.portfolio
    )::decimal(18, 2) as published
from names
left join {{ source('raw', 'approved') }} as a on a.portfolio = names.portfolio)
