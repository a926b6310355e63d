-- One row for each movement in the newest snapshot that the watermark has reached.
{{ config(materialized='ephemeral') }}

with reached as (
    select max(cut_off) as cut_off
    from {{ source('bank', 'approved_movements') }}
    where cut_off <= (
        select max(latest.watermark)
        from {{ straggler.latest_run(ref('run_ledger')) }} as latest
    )
)

select
    approved.cut_off,
    approved.covers_from,
    approved.movement_id,
    approved.business_date,
    approved.portfolio,
    approved.amount
from {{ source('bank', 'approved_movements') }} as approved
where approved.cut_off = (select reached.cut_off from reached)
