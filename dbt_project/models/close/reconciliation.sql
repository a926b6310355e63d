-- One row for each movement on which the warehouse and the approved snapshot disagree.
-- depends_on: {{ ref('daily_positions') }}
{{ config(materialized='table') }}

with approved_rows as (
    select * from {{ ref('stg_approved_movements') }}
),

coverage as (
    select
        max(cut_off) as cut_off,
        min(covers_from) as covers_from
    from approved_rows
),

-- Both sides must speak of one time, and these movements have changed since the snapshot.
changed_since as (
    select movements.movement_id
    from {{ ref('movements') }} as movements
    where movements.delivered_at > (select coverage.cut_off from coverage)
),

approved as (
    select approved_rows.*
    from approved_rows
    left join changed_since on approved_rows.movement_id = changed_since.movement_id
    where changed_since.movement_id is null
),

published as (
    select movements.*
    from {{ ref('movements') }} as movements
    where
        not movements.is_deleted
        and movements.delivered_at <= (select coverage.cut_off from coverage)
        and movements.business_date >= (select coverage.covers_from from coverage)
)

{{ straggler.differences(
    'approved',
    'published',
    key='movement_id',
    columns=['business_date', 'portfolio', 'amount'],
) }}
