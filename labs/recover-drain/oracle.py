"""Cases for recover-drain. An hour is complete when the segments are just those that are owed."""

from collections.abc import Sequence
from random import Random
from typing import Any

from straggler.core.cases import Expectation, Returns
from straggler.core.steps import Call, Row, Step

JOBS = ["old", "new", "Old", "a", "a1", "a-1", "1", "10"]
CENTS = [0, 1, -1, 300, 300, -300, 2575, 10**17 + 1]


def generate(rng: Random, pool: Random) -> list[Step]:
    return [Call({"segments": _segments(rng)}) for _ in range(rng.choice([1, 1, 2]))]


def _segments(rng: Random) -> list[Row]:
    jobs = rng.sample(JOBS, 3)
    segments: list[Row] = []
    for hour in rng.sample([0, 1, 2, 9, 10, 11, 20, 21, 22, 23], rng.randint(1, 3)):
        writers = rng.sample(jobs, rng.randint(1, 3))
        for job in writers:
            usual = "watermark" if job == writers[-1] else "drain"
            ending = usual if rng.random() < 0.75 else rng.choice([None, "drain", "watermark"])
            count = rng.choice([1, 1, 1, 2, 2, 3, 4, 12])
            for part in range(count):
                segment = {"job": job, "hour": hour, "part": part, "cents": rng.choice(CENTS)}
                segment["closed_by"] = ending if part == count - 1 else None
                copies = 0 if rng.random() < 0.12 / count else rng.choice([1, 1, 1, 2, 3])
                segments += [dict(segment) for _ in range(copies)]
    rng.shuffle(segments)
    return segments


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return [Returns(_combined(s.arguments["segments"])) for s in steps if isinstance(s, Call)]


def _combined(segments: Sequence[Row]) -> dict[str, Any]:
    firsts = [each for place, each in enumerate(segments) if each not in segments[:place]]
    hours = []
    for hour in range(24):
        if here := [each for each in firsts if each["hour"] == hour]:
            held = {(each["job"], each["part"]) for each in here}
            closings = [each for each in here if each["closed_by"]]
            owed = {(each["job"], part) for each in closings for part in range(each["part"] + 1)}
            complete = held == owed and "watermark" in [each["closed_by"] for each in closings]
            cents = sum(each["cents"] for each in here)
            hours.append({"hour": hour, "cents": cents, "complete": complete})
    files = {"{hour}/{job}/{part}".format_map(each): each["cents"] for each in firsts}
    return {"files": files, "hours": hours}


def allows(steps: Sequence[Step]) -> bool:
    def compatible(one: Row, other: Row) -> bool:
        if (one["job"], one["hour"]) != (other["job"], other["hour"]) or one == other:
            return True
        return one["part"] > other["part"] or (one["part"] < other["part"] and not one["closed_by"])

    return all(
        0 <= one["hour"] <= 23 and one["part"] >= 0 and compatible(one, other)
        for step in steps
        if isinstance(step, Call)
        for one in step.arguments["segments"]
        for other in step.arguments["segments"]
    )
