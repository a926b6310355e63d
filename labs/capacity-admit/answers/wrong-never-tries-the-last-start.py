# Caught by: a job may have to be released at its last possible start
from itertools import product


def admit(jobs, owned, borrowed, until):
    choices = [
        range(job["release_at"], job["deadline"] - job["duration"]) or [job["release_at"]]
        for job in jobs
    ]
    for starts in product(*choices):
        plan = [{**job, "release_at": start} for job, start in zip(jobs, starts, strict=True)]
        if fits(plan, owned, borrowed, until):
            return plan
    return None


def fits(plan, owned, borrowed, until):
    for now in [until, *(job["release_at"] for job in plan)]:
        used = sum(job["units"] for job in plan if 0 <= now - job["release_at"] < job["duration"])
        if used > owned + (borrowed if now < until else 0):
            return False
    return True
