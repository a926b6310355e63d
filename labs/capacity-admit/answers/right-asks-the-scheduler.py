from itertools import product


def admit(jobs, owned, borrowed, until):
    for releases in product(*(range(job["release_at"], job["deadline"] + 1) for job in jobs)):
        plan = [dict(job, release_at=time) for job, time in zip(jobs, releases, strict=True)]
        starts = simulate(plan, owned, borrowed, until)
        if starts is not None and all(
            starts[job["id"]] + job["duration"] <= job["deadline"] for job in plan
        ):
            return plan
    return None


def simulate(jobs, owned, borrowed, until):
    """Each job's start by id, or None if one never starts or the loan cannot be given back."""
    waiting = sorted(jobs, key=lambda job: (job["priority"], job["deadline"], job["id"]))
    running, starts, now = [], {}, 0
    while True:
        running = [(finish, units) for finish, units in running if finish > now]
        free = owned + (borrowed if now < until else 0) - sum(units for _, units in running)
        if free < 0:
            return None
        for job in waiting:
            if job["release_at"] <= now and job["units"] <= free:
                starts[job["id"]] = now
                running.append((now + job["duration"], job["units"]))
                free -= job["units"]
        waiting = [job for job in waiting if job["id"] not in starts]
        events = [until, *(finish for finish, _ in running), *(j["release_at"] for j in waiting)]
        later = [time for time in events if time > now]
        if not later:
            return None if waiting else starts
        now = min(later)
