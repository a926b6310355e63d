"""One row for each pending job: when it would run after an outage, and whether that is in time."""

from typing import Any

from straggler.tools.planner.policy import Job, schedule

PLAN = """
    select
        id,
        start_at,
        start_at + duration as finish_at,
        coalesce(start_at + duration <= deadline, false) as deadline_met
    from (
        select
            unnest($ids::varchar[]) as id,
            unnest($starts::integer[]) as start_at,
            unnest($durations::integer[]) as duration,
            unnest($deadlines::integer[]) as deadline
    )
"""


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    pending = dbt.ref("pending_jobs").select("id, priority, release_at, duration, units, deadline")
    jobs = [Job(*row) for row in pending.fetchall()]
    capacities = dbt.ref("capacity").select("units").fetchall()
    if len(capacities) != 1:
        raise ValueError(f"seeds/capacity.csv has {len(capacities)} rows. Leave exactly one.")

    starts = schedule(jobs, capacities[0][0])
    return session.sql(
        PLAN,
        params={
            "ids": [job.id for job in jobs],
            "starts": [starts.get(job.id) for job in jobs],
            "durations": [job.duration for job in jobs],
            "deadlines": [job.deadline for job in jobs],
        },
    )
