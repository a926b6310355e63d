-- The planner's own limits. A job outside them stops the build before it is planned.
select id from {{ ref('pending_jobs') }}
where not coalesce(
    id is not null
    and priority between 0 and 10
    and release_at between 0 and 86400
    and duration between 1 and 86400
    and units between 1 and 100
    and deadline between 0 and 172800,
    false
)
