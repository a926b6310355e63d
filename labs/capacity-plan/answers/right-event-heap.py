import heapq
import json
from collections import Counter


def simulate(jobs, free):
    instants = sorted({job[3] for job in jobs})
    returning = Counter()
    pending = sorted(jobs)
    while instants:
        now = heapq.heappop(instants)
        free += returning.pop(now, 0)
        for job in pending[:]:
            _, _, name, release_at, duration, units = job
            if release_at <= now and units <= free:
                pending.remove(job)
                free -= units
                returning[now + duration] += units
                heapq.heappush(instants, now + duration)
                yield {"name": name, "began": now}


def model(dbt, session):
    dbt.config(materialized="table")
    jobs = dbt.source("raw", "jobs")
    capacity = dbt.source("raw", "capacity").fetchall()[0][0]
    ordered = jobs.project("priority, deadline, id, release_at, duration, units").fetchall()
    text = json.dumps(list(simulate(ordered, capacity)))
    shape = json.dumps([{"name": "varchar", "began": "bigint"}])
    starts = session.sql(f"select unnest(from_json('{text}', '{shape}'), recursive := true)")
    return jobs.join(starts, "id = name", how="left").project(
        "coalesce(began + duration <= deadline, false) as DEADLINE_MET,"
        " began + duration as FINISH_AT, began as START_AT, id as ID"
    )
