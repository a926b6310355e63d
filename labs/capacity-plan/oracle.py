"""Cases for capacity-plan. Results come from asking the plan so far what is in use."""

from collections.abc import Sequence
from random import Random
from typing import Any

from straggler.core.cases import Expectation, Holds
from straggler.core.steps import Replace, Row, Run, Step, input_rows

IDS = ["a", "b", "A", "B", "Z", "_", "-", "9", "10", "a-", "a_", "a9", "a10", "null", "x" * 48]
RANGES = {
    "priority": (0, 10),
    "release_at": (0, 86_400),
    "duration": (1, 86_400),
    "units": (1, 100),
    "deadline": (0, 172_800),
}
MAX_JOBS = 50
# In a row, these pass a million ticks. Many more would time out an answer that visits each one.
MAX_LONGEST_JOBS = 13


def generate(rng: Random, pool: Random) -> list[Step]:
    many = rng.random() < 0.4
    ids = [f"j{n}" for n in range(MAX_JOBS)] if many else rng.sample(IDS, rng.randint(5, 12))
    longest = not many and rng.random() < 0.05
    if longest:
        ids = rng.sample(IDS, MAX_LONGEST_JOBS)
    rng.shuffle(ids)
    capacity = rng.choice([1, 2, 3, 3, 4, 4, 5, 6, rng.randint(7, 99), 100])
    # Long plans have few jobs, so that an answer which visits every tick is still quick.
    scale = 1 if many else rng.choice([1, 1, 1, 1, 97])
    lowest = rng.randint(0, 9)
    priorities = rng.choice([rng.sample(range(11), rng.randint(1, 3)), [lowest, lowest + 1]])
    deadlines = [rng.randint(0, 2 * len(ids)) * scale for _ in range(3)]
    if rng.random() < 0.3:
        deadlines += [*RANGES["deadline"], rng.randint(*RANGES["deadline"])]
    last_release = rng.choice([2, len(ids) // 2, len(ids), len(ids), 2 * len(ids)])

    def units() -> int:
        small, any_size = rng.randint(1, (capacity + 1) // 2), rng.randint(1, capacity + 1)
        return min(100, rng.choice([small, any_size]))

    jobs = [
        {
            "id": key,
            "priority": rng.choice(priorities),
            "release_at": rng.randint(0, last_release) * scale,
            "duration": RANGES["duration"][1] if longest else rng.randint(1, 5) * scale,
            "units": capacity if longest else units(),
            "deadline": rng.choice(deadlines),
        }
        for key in ids
    ]
    return [Replace("capacity", [{"units": capacity}]), Replace("jobs", jobs), Run()]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return [
        Holds({"model": _simulate(jobs, capacity[0]["units"])}) for jobs, capacity in _inputs(steps)
    ]


def _inputs(steps: Sequence[Step]) -> list[tuple[list[Row], list[Row]]]:
    """The jobs and the capacity that each run sees."""
    return [
        (input_rows(steps[:place], "jobs") or [], input_rows(steps[:place], "capacity") or [])
        for place, step in enumerate(steps)
        if isinstance(step, Run)
    ]


def _simulate(jobs: Sequence[Row], capacity: int) -> list[Row]:
    results: dict[str, dict[str, Any]] = {
        job["id"]: {"id": job["id"], "start_at": None, "finish_at": None, "deadline_met": False}
        for job in jobs
    }
    unstarted = [job for job in jobs if job["units"] <= capacity]
    instants = {job["release_at"] for job in unstarted}
    while instants:
        tick = min(instants)
        instants.remove(tick)
        in_use = sum(job["units"] for job in jobs if (results[job["id"]]["finish_at"] or 0) > tick)
        while ready := [
            job
            for job in unstarted
            if job["release_at"] <= tick and in_use + job["units"] <= capacity
        ]:
            job = min(ready, key=lambda job: (job["priority"], job["deadline"], job["id"].encode()))
            unstarted.remove(job)
            finish = tick + job["duration"]
            in_use += job["units"]
            instants.add(finish)
            results[job["id"]].update(
                start_at=tick, finish_at=finish, deadline_met=finish <= job["deadline"]
            )
    return list(results.values())


def allows(steps: Sequence[Step]) -> bool:
    return all(
        len(capacity) == 1
        and 1 <= capacity[0]["units"] <= 100
        and len({job["id"] for job in jobs}) == len(jobs) <= MAX_JOBS
        and all(low <= job[name] <= high for job in jobs for name, (low, high) in RANGES.items())
        for jobs, capacity in _inputs(steps)
    )
