"""Checks a schedule against the rules alone. It shares no code with whatever made the schedule."""

from collections.abc import Mapping, Sequence

from straggler.tools.planner.policy import Job


def breaches(jobs: Sequence[Job], capacity: int, starts: Mapping[str, int]) -> list[str]:
    """Every way in which the schedule breaks a release time, a deadline or the capacity."""
    found = [f"{name} is not a job" for name in sorted(set(starts) - {job.id for job in jobs})]
    changes = []
    for job in jobs:
        if job.id not in starts:
            found.append(f"{job.id} never starts")
            continue
        start, finish = starts[job.id], starts[job.id] + job.duration
        if start < job.release_at:
            found.append(f"{job.id} starts at {start}, before its release at {job.release_at}")
        if finish > job.deadline:
            found.append(f"{job.id} finishes at {finish}, after its deadline of {job.deadline}")
        changes += [(start, job.units), (finish, -job.units)]

    held = 0
    # At one instant the returns sort first, so a job may start as another finishes.
    for instant, change in sorted(changes):
        held += change
        if change > 0 and held > capacity:
            found.append(f"{held} units are held at {instant}, of {capacity}")
    return found
