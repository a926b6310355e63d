# Task: rewrite start_times so that the jobs share the capacity, by the policy
# in the lesson. For now, every job that can run starts when it is released.
#
# Read:  python verify.py lesson capacity-plan
# Grade: python verify.py --practice capacity-plan
from collections import namedtuple

Job = namedtuple("Job", "id priority release_at duration units deadline")


def start_times(jobs, capacity):
    """Each job's start time, by id. A job that can never run is left out."""
    return {job.id: job.release_at for job in jobs if job.units <= capacity}


def model(dbt, session):
    dbt.config(materialized="table")
    jobs = [Job(*row) for row in dbt.source("raw", "jobs").fetchall()]
    [(capacity,)] = dbt.source("raw", "capacity").fetchall()
    starts = start_times(jobs, capacity)

    # A table with declared types gives the right columns even when there are no jobs.
    session.execute(
        "create or replace temp table planned"
        " (id varchar, start_at integer, finish_at integer, deadline_met boolean)"
    )
    for job in jobs:
        if job.id in starts:
            finish = starts[job.id] + job.duration
            row = [job.id, starts[job.id], finish, finish <= job.deadline]
        else:
            row = [job.id, None, None, False]
        session.execute("insert into planned values (?, ?, ?, ?)", row)
    return session.table("planned")
