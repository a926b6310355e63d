"""Cases for etl-late. Results come from sorting the rows, where the solution keeps a maximum."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from random import Random
from typing import Any

from straggler.core.cases import Expectation, Raises, Returns
from straggler.core.steps import Call, Step

IDS = ["a", "b", "c", "A", "B", "a ", " a", "m9", "m10", "9", "10", "09", "é", "", "_", "%"]
VERSIONS = [0, 1, 2, 3, 9, 10, 11, 100, 2**53, 2**53 + 1]


def generate(rng: Random, pool: Random) -> list[Step]:
    # Calls in one case share ids, so that anything kept from an earlier call shows.
    large = rng.random() < 0.04
    ids = [f"m{n}" for n in range(400)] if large else rng.sample(IDS, rng.randint(1, 5))
    return [_call(rng, ids, large) for _ in range(1 if large else rng.choice([1, 1, 2, 3]))]


def _call(rng: Random, ids: Sequence[str], large: bool) -> Call:
    watermark = rng.randint(-4, 12) + rng.choice([0, 0, 0, 0, 1000, 1_700_000_000_000])
    lookback = rng.choice([0, 0, 1, 2, 3, 5, 8, rng.randint(9, 2000)])
    upper = watermark + rng.choice([0, 0, 1, 2, 4, rng.randint(5, 2000)])
    lower = watermark - lookback
    versions = VERSIONS[: rng.choice([2, 4, 7, len(VERSIONS)])]

    def tick() -> int:
        if rng.random() < 0.5:
            return rng.randint(lower, upper)
        return rng.choice([lower, watermark, upper]) + rng.choice([-3, -1, 0, 0, 1, 3])

    rows = [
        {"id": rng.choice(ids), "version": rng.choice(versions), "tick": tick()}
        for _ in range(rng.randint(100, 1500) if large else rng.randint(0, 10))
    ]
    rows += [dict(row) for row in rows if rng.random() < 0.2]
    rng.shuffle(rows)
    if rng.random() < 0.06:
        lookback = -rng.choice([1, 1, 2, 50])
    if rng.random() < 0.06:
        upper = watermark - rng.choice([1, 1, 2, 50])
    return Call({"rows": rows, "watermark": watermark, "lookback": lookback, "upper": upper})


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return [_result(**step.arguments) for step in steps if isinstance(step, Call)]


def _result(
    rows: Sequence[Mapping[str, Any]], watermark: int, lookback: int, upper: int
) -> Expectation:
    if lookback < 0 or upper < watermark:
        return Raises("ValueError")
    ticks = range(watermark - lookback, upper + 1)
    read = sorted((row["id"], row["version"]) for row in rows if row["tick"] in ticks)
    winners = [list(pairs)[-1] for _, pairs in groupby(read, key=lambda pair: pair[0])]
    return Returns(
        {
            "window": [ticks[0], ticks[-1]],
            "ids": [key for key, _ in winners],
            "versions": [version for _, version in winners],
        }
    )


def allows(steps: Sequence[Step]) -> bool:
    return all(
        isinstance(step, Call) and all(row["version"] >= 0 for row in step.arguments["rows"])
        for step in steps
    )


def describe(arguments: Mapping[str, Any]) -> str:
    bounds = window([], arguments)
    return f"window {bounds[0]}..{bounds[1]}" if bounds else "bounds that must be refused"


def window(steps: Sequence[Step], arguments: Mapping[str, Any]) -> tuple[int, int] | None:
    watermark, lookback, upper = (arguments[name] for name in ("watermark", "lookback", "upper"))
    return (watermark - lookback, upper) if lookback >= 0 and upper >= watermark else None
