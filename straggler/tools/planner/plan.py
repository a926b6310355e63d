"""Turns a request into the planner's output."""

from collections.abc import Mapping, Sequence
from typing import Any

from straggler.tools.planner.policy import Job, schedule
from straggler.tools.planner.request import Request

POLICY = "ready priority,deadline,id; admit fitting jobs; no preemption or future reservation"


def plan(request: Request) -> dict[str, Any]:
    return describe(request, schedule(request.jobs, request.capacity))


def describe(request: Request, starts: Mapping[str, int]) -> dict[str, Any]:
    jobs = sorted(request.jobs, key=lambda job: job.id)
    started = [job for job in jobs if job.id in starts]
    entries = [_entry(job, starts[job.id]) for job in started]
    blocked = [job.id for job in jobs if job.id not in starts]
    late = [entry["id"] for entry in entries if not entry["deadlineMet"]]
    return {
        "schedule": entries,
        "blockedTooLarge": blocked,
        "lateJobIds": late,
        "peakUnits": peak_units(started, starts),
        "makespan": max((entry["finish"] for entry in entries), default=0),
        "allDeclaredDeadlinesMet": not blocked and not late,
        "policy": POLICY,
        # A simulation of one policy establishes none of these, and readers must not assume so.
        "optimalityProven": False,
        "cloudScheduleValidated": False,
        "runtimeEstimatesValidated": False,
        "productionRecoveryApproved": False,
    }


def _entry(job: Job, start: int) -> dict[str, Any]:
    finish = start + job.duration
    return {
        "id": job.id,
        "start": start,
        "finish": finish,
        "units": job.units,
        "wait": start - job.release_at,
        "deadline": job.deadline,
        "deadlineMet": finish <= job.deadline,
    }


def peak_units(jobs: Sequence[Job], starts: Mapping[str, int]) -> int:
    def held_at(instant: int) -> int:
        return sum(job.units for job in jobs if 0 <= instant - starts[job.id] < job.duration)

    # Use rises only when a job starts.
    return max(map(held_at, starts.values()), default=0)
