def literal(value):
    return "null" if value is None else repr(value)


def model(dbt, session):
    source = dbt.source("raw", "jobs").order("priority, deadline, id")
    jobs = [dict(zip(source.columns, row, strict=True)) for row in source.fetchall()]
    free = dbt.source("raw", "capacity").fetchall()[0][0]

    rows = [(job["id"], None, None, False) for job in jobs if job["units"] > free]
    queue = [job for job in jobs if job["units"] <= free]
    returning = {}
    tick = 0
    while queue:
        free += returning.pop(tick, 0)
        for job in list(queue):
            if job["release_at"] <= tick and job["units"] <= free:
                end = tick + job["duration"]
                print("starting", job["id"], "at", tick)
                free -= job["units"]
                returning[end] = returning.get(end, 0) + job["units"]
                rows.append((job["id"], tick, end, end <= job["deadline"]))
                queue.remove(job)
        tick += 1

    selects = ["select '' as id, 0 as start_at, 0 as finish_at, true as deadline_met where false"]
    selects += ["select " + ", ".join(map(literal, row)) for row in rows]
    return session.sql(" union all ".join(selects))
