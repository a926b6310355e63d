def admit(jobs, owned, borrowed, until, placed=()):
    if not jobs:
        print("placed", placed)
        return list(reversed(placed))
    job = jobs[0]
    for start in range(job["deadline"] - job["duration"], job["release_at"] - 1, -1):
        tried = (*placed, {**job, "release_at": start})
        if all(
            sum(j["units"] for j in tried if j["release_at"] <= t < j["release_at"] + j["duration"])
            <= (owned if t >= until else owned + borrowed)
            for t in range(start, start + job["duration"])
        ):
            plan = admit(jobs[1:], owned, borrowed, until, tried)
            if plan is not None:
                return plan
    return None
