"""The scheduling policy: most urgent first, with no interruption and no reservation."""

import heapq
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    id: str
    priority: int
    """Lower is more urgent."""
    release_at: int
    duration: int
    units: int
    deadline: int


def schedule(jobs: Iterable[Job], capacity: int) -> dict[str, int]:
    """The start time of each job, by id. A job that needs more than the capacity has none."""
    fitting = (job for job in jobs if job.units <= capacity)
    unreleased = deque(sorted(fitting, key=lambda job: job.release_at))
    waiting: list[Job] = []
    running: list[tuple[int, int]] = []  # a heap of (finish, units)
    starts: dict[str, int] = {}
    now, free = 0, capacity

    while True:
        while running and running[0][0] <= now:
            free += heapq.heappop(running)[1]
        while unreleased and unreleased[0].release_at <= now:
            waiting.append(unreleased.popleft())

        passed_over = []
        for job in sorted(waiting, key=_urgency):
            if job.units <= free:
                starts[job.id] = now
                free -= job.units
                heapq.heappush(running, (now + job.duration, job.units))
            else:
                passed_over.append(job)
        waiting = passed_over

        events = [running[0][0]] if running else []
        if unreleased:
            events.append(unreleased[0].release_at)
        if not events:
            return starts
        now = min(events)


def _urgency(job: Job) -> tuple[int, int, str]:
    return job.priority, job.deadline, job.id
