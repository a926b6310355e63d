-- What `movements` should hold, from all history and without the package.
{{ config(materialized='ephemeral') }}

with ranked as (
    select
        delivered.*,
        row_number() over (
            partition by delivered.movement_id
            order by delivered.version desc, delivered.delivered_at asc
        ) as place
    from {{ ref('stg_movements') }} as delivered
    where delivered.delivered_at <= (
        select max(latest.watermark)
        from {{ straggler.latest_run(ref('run_ledger')) }} as latest
    )
)

select
    movement_id,
    version,
    business_date,
    portfolio,
    amount,
    is_deleted,
    changed_at
from ranked
where place = 1
