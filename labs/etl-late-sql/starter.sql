-- Task: keep each id's highest version among the rows that any run has read.
-- This model is right after one run. A later run can make it wrong.
--
-- Read:  python verify.py lesson etl-late-sql
-- Grade: python verify.py --practice etl-late-sql
{{ config(materialized='incremental', unique_key='id') }}

with in_window as (
    select * from {{ source('raw', 'changes') }}
    where tick >= {{ var('watermark') }} - {{ var('lookback') }}
        and tick <= {{ var('upper') }}
),

latest as (
    select * from in_window
    qualify row_number() over (partition by id order by version desc) = 1
)

select id, version, tick, amount from latest
