-- Caught by: exact copies are duplicated, and reported once
{{ config(materialized='table') }}

with approved as (
    select * from {{ source('raw', 'approved') }}
),

published as (
    select
        id,
        count(*) as copies,
        min(portfolio) as portfolio,
        min(amount) as amount
    from {{ source('raw', 'published') }}
    group by id
),

compared as (
    select
        coalesce(approved.id, published.id) as id,
        case
            when published.id is null then 'missing'
            when approved.id is null then 'unexpected'
            when published.copies = 2 then 'duplicated'
            when approved.portfolio is distinct from published.portfolio then 'mismatched'
            when approved.amount is distinct from published.amount then 'mismatched'
        end as problem
    from approved
    full join published on approved.id = published.id
)

select id, problem from compared
where problem is not null
