# Caught by: the earliest deadline need not go first
def admit(jobs, owned, borrowed, until):
    for order in [sorted(jobs, key=lambda job: job["deadline"])]:
        free = [owned + borrowed * (tick < until) for tick in range(16)]
        plan = []
        for job in order:
            for start in range(job["release_at"], job["deadline"] - job["duration"] + 1):
                ticks = range(start, start + job["duration"])
                if all(free[tick] >= job["units"] for tick in ticks):
                    for tick in ticks:
                        free[tick] -= job["units"]
                    plan.append(job | {"release_at": start})
                    break
        if len(plan) == len(jobs):
            return plan
    return None
