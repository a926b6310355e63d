-- Task: one row (id, problem) for each id that is missing, unexpected,
-- duplicated or mismatched. This model finds only some of them.
--
-- Read:  python verify.py lesson etl-reconcile
-- Grade: python verify.py --practice etl-reconcile
{{ config(materialized='table') }}

with approved as (
    select * from {{ source('raw', 'approved') }}
),

published as (
    select * from {{ source('raw', 'published') }}
),

compared as (
    select
        approved.id,
        case
            when published.id is null then 'missing'
            when approved.amount <> published.amount then 'mismatched'
        end as problem
    from approved
    left join published on approved.id = published.id
)

select id, problem from compared
where problem is not null
