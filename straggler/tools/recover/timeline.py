"""Times the jobs that run: the planner's policy, with prerequisites and a loan that ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import inf
from typing import Literal

from straggler.tools.recover.decisions import Decision
from straggler.tools.recover.incident import Job, Loan, Terms

Outlook = Literal["met", "short_of_margin", "late", "open", "no_room", "blocked"]


@dataclass(frozen=True)
class Slot:
    job_id: str
    outlook: Outlook
    start: datetime | None = None
    finish: datetime | None = None
    validated: datetime | None = None
    """When a publication's go or no-go falls. For any other job it is the finish."""


def timeline(decisions: Sequence[Decision], terms: Terms, loan: Loan | None) -> list[Slot] | None:
    """None if the input does not say when the restart is, or on how many units."""
    if terms.restart_at is None or terms.owned_units is None:
        return None
    runs = [each for each in decisions if each.action == "run"]
    validation = timedelta(minutes=terms.validation_minutes or 0)
    placed = _simulate(runs, terms.restart_at, terms.owned_units, loan, validation)
    # The times then rest on something that nobody has said, so they promise nothing.
    unsure = None in (terms.validation_minutes, terms.margin_minutes) or bool(
        loan and not loan.until
    )
    slots = []
    for run in runs:
        name = run.job.job_id
        if name in placed:
            outlook = _outlook(run.job, placed[name][2], terms.margin_minutes or 0, unsure)
            slots.append(Slot(name, outlook, *placed[name]))
        else:
            slots.append(Slot(name, "no_room" if {*run.waits_for} <= {*placed} else "blocked"))
    return slots


def _outlook(job: Job, validated: datetime, margin: int, unsure: bool) -> Outlook:
    if job.deadline and validated > job.deadline:
        return "late"
    if job.deadline is None or unsure:
        return "open"
    return "met" if validated + timedelta(minutes=margin) <= job.deadline else "short_of_margin"


def _simulate(
    runs: Sequence[Decision], now: datetime, owned: int, loan: Loan | None, validation: timedelta
) -> dict[str, tuple[datetime, datetime, datetime]]:
    lent, until = (loan.units, loan.until or datetime.max) if loan else (0, now)
    placed: dict[str, tuple[datetime, datetime, datetime]] = {}
    holdings: list[tuple[datetime, int]] = []
    events = {run.job.release_at for run in runs if run.job.release_at}

    def free(at: datetime) -> int:
        return owned + lent * (at < until) - sum(units for end, units in holdings if end > at)

    waiting = sorted(runs, key=_urgency)
    while True:
        for run in waiting:
            job = run.job
            assert job.minutes and job.units
            finish = now + timedelta(minutes=job.minutes)
            if (
                (job.release_at or now) <= now
                and all(name in placed and placed[name][2] <= now for name in run.waits_for)
                and job.units <= free(now)
                # Nothing is interrupted, so a job that outlasts the loan must fit without it.
                and (not now < until < finish or job.units <= free(until))
            ):
                validated = finish + validation if job.kind == "publish" else finish
                placed[job.job_id] = now, finish, validated
                holdings.append((finish, job.units))
                events |= {finish, validated}
        waiting = [run for run in waiting if run.job.job_id not in placed]
        if not (events := {each for each in events if each > now}):
            return placed
        now = min(events)


def _urgency(run: Decision) -> tuple[float, datetime, str]:
    job = run.job
    return inf if job.priority is None else job.priority, job.deadline or datetime.max, job.job_id
