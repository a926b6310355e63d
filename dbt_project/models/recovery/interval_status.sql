-- One row per interval: what its destination was seen to hold, and what follows from that.
-- `straggler recover` runs this file too, and gives it no Jinja but `ref` and `config`.
{{ config(materialized='table') }}

with successes as (
    select distinct interval_id from {{ ref('incident_history') }}
    where state = 'success'
),

latest_looks as (
    select * from {{ ref('incident_publications') }}
    qualify rank() over (partition by interval_id order by observed_at desc) = 1
),

accounts as (
    select distinct
        interval_id,
        found,
        row_count,
        checksum
    from latest_looks
),

disputed as (
    select interval_id from accounts
    group by interval_id
    having count(*) > 1
),

looks as (
    select * from latest_looks
    qualify row_number() over (
        partition by interval_id order by source, found, row_count, checksum, published_at
    ) = 1
),

evidence as (
    select
        intervals.interval_id,
        intervals.expected_rows,
        intervals.expected_checksum,
        intervals.writers_stopped_at,
        looks.found,
        looks.observed_at,
        looks.source,
        looks.row_count,
        looks.checksum,
        looks.published_at,
        successes.interval_id is not null as claimed,
        disputed.interval_id is not null as is_disputed
    from {{ ref('incident_intervals') }} as intervals
    left join looks on intervals.interval_id = looks.interval_id
    left join successes on intervals.interval_id = successes.interval_id
    left join disputed on intervals.interval_id = disputed.interval_id
),

findings as (
    select
        *,
        -- A comparison with NULL is not true, so an unknown reaches no yes and no no.
        case
            when observed_at is null then 'not_observed'
            when is_disputed then 'looks_conflict'
            when found = 'nothing' and (row_count > 0 or checksum is not null) then 'looks_conflict'
            when found = 'nothing' and claimed then 'success_without_data'
            when found = 'nothing' and observed_at > writers_stopped_at then 'data_missing'
            when found = 'nothing' then 'writers_not_stopped'
            when found = 'partial' then 'partial'
            when coalesce(found, '') != 'complete' then 'unreachable'
            when row_count < expected_rows then 'partial'
            when row_count > expected_rows or checksum != expected_checksum then 'mismatched'
            when checksum = expected_checksum and claimed then 'published'
            when checksum = expected_checksum then 'confirmation_missing'
            else 'unverified'
        end as finding
    from evidence
)

select
    interval_id,
    finding,
    claimed,
    found,
    observed_at,
    source,
    row_count,
    checksum,
    published_at,
    expected_rows,
    expected_checksum,
    writers_stopped_at,
    case
        when finding in ('published', 'confirmation_missing') then 'confirmed'
        when finding = 'data_missing' then 'absent'
        else 'unresolved'
    end as status
from findings
