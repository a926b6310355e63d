"""Cases for capacity-admit. Any plan is accepted that holds when it is played tick by tick."""

from collections.abc import Sequence
from decimal import Decimal
from operator import itemgetter
from random import Random
from typing import Any

from straggler.core.cases import Expectation, Judged, Returns
from straggler.core.records import Observation
from straggler.core.steps import Call, Row, Step
from straggler.core.values import same

IDS = ["a", "b", "c", "d", "Z", "a10", "a9"]
LAST_TICK = 15
MOST_JOBS = 4


def generate(rng: Random, pool: Random) -> list[Step]:
    """Plants a tight timetable, and prefers one that the obvious ways of planning would miss."""
    hard = rng.random() < 0.3
    for _ in range(60 if hard else 12):
        given = _planted(rng)
        if _defeats_rules_of_thumb(given) if hard else _broken_rule(given["jobs"], given):
            break
    if rng.random() < 0.25:
        job = rng.choice(given["jobs"])
        job["deadline"] = max(0, job["deadline"] - 1)
    elif rng.random() < 0.15:
        given["until"] = max(0, given["until"] - 1)
    return [Call(given)]


def _planted(rng: Random) -> dict[str, Any]:
    owned, borrowed = rng.choice([1, 2, 2, 3, 4, 6]), rng.choice([0, 1, 1, 2, 4])
    given: dict[str, Any] = {"owned": owned, "borrowed": borrowed, "until": rng.randint(0, 7)}
    free, jobs = _room(given), []
    for key in rng.sample(IDS, rng.choice([2, 3, 4, 4, 4, 4])):
        duration, earliest = rng.randint(1, 3), rng.randint(0, 3)
        units = rng.randint(1, owned + borrowed * (rng.random() < 0.4))
        places = [at for at in range(earliest, 12) if min(free[at : at + duration]) >= units]
        if not places:
            units, places = 1, [at for at in range(12) if min(free[at : at + duration])]
        start = places[0] if places else earliest
        free = _taken(free, start, duration, units)
        jobs.append(
            {
                "id": key,
                "priority": rng.choice([0, 0, 1, 5, 10]),
                "release_at": rng.choice([min(start, earliest), rng.randint(0, start)]),
                "duration": duration,
                "units": units,
                "deadline": min(LAST_TICK, start + duration + rng.choice([0, 0, 0, 1, 1, 2, 3])),
            }
        )
    rng.shuffle(jobs)
    return {"jobs": jobs, **given}


def _defeats_rules_of_thumb(given: Row) -> bool:
    def placed_in_turn(jobs: Sequence[Row]) -> bool:
        free = _room(given)
        for job in jobs:
            duration, units = job["duration"], job["units"]
            starts = range(job["release_at"], job["deadline"] - duration + 1)
            start = next((at for at in starts if min(free[at : at + duration]) >= units), None)
            if start is None:
                return False
            free = _taken(free, start, duration, units)
        return True

    return not any(
        placed_in_turn(sorted(given["jobs"], key=itemgetter(first, "deadline")))
        for first in ("deadline", "release_at")
    )


def _room(given: Row) -> list[int]:
    lent = [given["owned"] + given["borrowed"]] * given["until"]
    return lent + [given["owned"]] * (LAST_TICK + 1 - given["until"])


def _taken(free: Sequence[int], start: int, duration: int, units: int) -> list[int]:
    return [room - units * (start <= tick < start + duration) for tick, room in enumerate(free)]


def _possible(jobs: Sequence[Row], free: Sequence[int]) -> bool:
    if min(free) < 0 or not jobs:
        return min(free) >= 0
    job = jobs[0]
    return any(
        _possible(jobs[1:], _taken(free, start, job["duration"], job["units"]))
        for start in range(job["release_at"], job["deadline"] - job["duration"] + 1)
    )


def expect(steps: Sequence[Step]) -> list[Expectation]:
    calls = [step.arguments for step in steps if isinstance(step, Call)]
    return [Judged() if _possible(each["jobs"], _room(each)) else Returns(None) for each in calls]


def judge(steps: Sequence[Step], observations: Sequence[Observation]) -> str | None:
    call, plan = steps[-1], observations[-1].returned
    assert isinstance(call, Call)
    jobs = call.arguments["jobs"]
    if plan is None:
        possible = _possible(jobs, _room(call.arguments))
        return "The result is None, but some release times meet every deadline." * possible or None
    if edit := _forbidden_edit(plan, jobs):
        return edit
    if broken := _broken_rule(plan, call.arguments):
        releases = ", ".join(f"`{job['id']}` at {job['release_at']}" for job in plan)
        return f"You release {releases}. {broken}"
    return None


def _forbidden_edit(plan: Any, jobs: Sequence[Row]) -> str | None:
    if not isinstance(plan, list) or not all(isinstance(job, dict) for job in plan):
        return "The result should be a list of jobs, each a dict."
    if len(plan) != len(jobs):
        return f"The result should have every job once: {len(jobs)} in all, not {len(plan)}."
    for job in jobs:
        name = f"`{job['id']}`"
        new = next((each for each in plan if each.get("id") == job["id"]), None)
        if new is None:
            return f"The result lacks the job {name}."
        if new.keys() != job.keys():
            return f"{name} should have exactly the keys that it came with."
        for key in job:
            if key != "release_at" and not same(job[key], new[key]):
                return f"The {key} of {name} was {job[key]}, and is now {new[key]!r}."
        release = new["release_at"]
        if type(release) not in (int, float, Decimal) or not any(
            same(release, tick) for tick in range(job["release_at"], job["deadline"])
        ):
            return (
                f"{name} is released at {release!r}. That should be a whole number, no earlier "
                f"than {job['release_at']} and before its deadline of {job['deadline']}."
            )
    return None


def _broken_rule(plan: Sequence[Row], given: Row) -> str | None:
    free, waiting = _room(given), list(plan)
    for tick in range(LAST_TICK + 1):
        if free[tick] < 0:
            held = given["owned"] - free[tick]
            return f"When the loan ends at {tick}, jobs hold {held} units of {given['owned']}."
        while ready := [j for j in waiting if j["release_at"] <= tick and j["units"] <= free[tick]]:
            job = min(ready, key=lambda job: (job["priority"], job["deadline"], job["id"]))
            if tick + job["duration"] > job["deadline"]:
                return (
                    f"`{job['id']}` starts at {tick} and finishes at {tick + job['duration']}, "
                    f"after its deadline of {job['deadline']}."
                )
            waiting.remove(job)
            free = _taken(free, tick, job["duration"], job["units"])
    return f"`{waiting[0]['id']}` has not started by its deadline." if waiting else None


def allows(steps: Sequence[Step]) -> bool:
    return all(
        given["owned"] >= 1
        and given["borrowed"] >= 0
        and 0 <= given["until"] <= LAST_TICK
        and len({job["id"] for job in given["jobs"]}) == len(given["jobs"]) <= MOST_JOBS
        and all(
            min(job["duration"], job["units"]) >= 1
            and 0 <= job["release_at"] <= LAST_TICK
            and 0 <= job["deadline"] <= LAST_TICK
            for job in given["jobs"]
        )
        for given in (step.arguments for step in steps if isinstance(step, Call))
    )
