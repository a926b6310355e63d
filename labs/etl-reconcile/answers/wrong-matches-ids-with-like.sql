-- Caught by: ids and portfolios are plain text, not patterns or numbers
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
            when published.copies > 1 then 'duplicated'
            when approved.portfolio is distinct from published.portfolio then 'mismatched'
            when approved.amount is distinct from published.amount then 'mismatched'
        end as problem
    from approved
    full join published on published.id like approved.id
)

select id, problem from compared
where problem is not null
