"""What can be said of a set of jobs without a search."""

from collections.abc import Sequence

from straggler.tools.planner.policy import Job


def capacity_floor(jobs: Sequence[Job]) -> int:
    """On less, some span of time could not hold the work that must fall in it."""
    floor = max((job.units for job in jobs), default=0)
    opens = {each for job in jobs for each in (job.release_at, job.deadline - job.duration)}
    closes = {each for job in jobs for each in (job.deadline, job.release_at + job.duration)}
    for start in opens:
        # How much of each job lies after `start` even when it begins as early as it may.
        rests = [
            (min(job.duration, rest), job.deadline - job.duration, job.units)
            for job in jobs
            if (rest := job.release_at + job.duration - start) > 0
        ]
        for end in (each for each in closes if each > start):
            work = sum(
                units * min(rest, end - start, end - latest)
                for rest, latest, units in rests
                if latest < end
            )
            floor = max(floor, -(-work // (end - start)))
    return floor
