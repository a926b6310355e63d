"""Cases for etl-backfill. Results come from a list of every row that has been read."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from random import Random
from typing import Any

from straggler.core.cases import Expectation, Holds
from straggler.core.steps import Deliver, Replace, Row, Run, Step, input_rows

IDS = ["a", "b", "c", "A", "a ", "a1", "1", "01", "o'k", "", "_", "%"]
VERSIONS = [0, 1, 2, 3, 9, 10, 11, 100, 40_000, 2_000_000_000]
CENTS = [None, None, 0, 1, -1, 1010, 1010, -2575, 10**18 - 1, -12345678901234567]


def generate(rng: Random, pool: Random) -> list[Step]:
    settings = _settings(pool)
    runs = [rng.choice(settings) for _ in range(rng.randint(2, 4))]
    if rng.random() < 0.6:
        runs.sort(key=lambda setting: "backfill_from" in setting)
    large = rng.random() < 0.05
    ids = [f"m{n}" for n in range(300)] if large else rng.sample(IDS, rng.randint(1, 4))
    versions = VERSIONS[: rng.choice([4, 7, len(VERSIONS)])]
    written: dict[tuple[str, int], Row] = {}

    def change(setting: Mapping[str, int]) -> Row:
        key, version, cents = rng.choice(ids), rng.choice(versions), rng.choice(CENTS)
        ticks = _window(setting if rng.random() < 0.7 else rng.choice(runs))
        edge = rng.choice([ticks[0] - 1, ticks[0], ticks[-1], ticks[-1] + 1])
        row = {
            "id": key,
            "version": version,
            "tick": edge if rng.random() < 0.5 else rng.choice(ticks),
            "amount": None if cents is None else Decimal(cents).scaleb(-2),
        }
        # Drawing an id and version again delivers an exact copy.
        return written.setdefault((key, version), row)

    steps: list[Step] = []
    for setting in runs:
        rows = [change(setting) for _ in range(300 if large else rng.randint(0, 7))]
        steps += [(Replace if rng.random() < 0.2 else Deliver)("changes", rows), Run(setting)]
    return steps


def _settings(pool: Random) -> list[dict[str, int]]:
    """Three ordinary runs, and a backfill beside each: early, overlapping and long."""
    first, second, far = pool.randint(0, 2), pool.randint(7, 10), pool.randint(10**6, 10**9)
    early = {"watermark": first, "lookback": pool.randint(3, 4), "upper": first + 4}
    later = {"watermark": second, "lookback": pool.randint(1, 3), "upper": second + 3}
    distant = {"watermark": far, "lookback": pool.randint(100, 999), "upper": far}
    return [
        early,
        later,
        distant,
        {**early, "backfill_from": pool.randint(-6, -1), "backfill_to": pool.randint(0, 1)},
        {**later, "backfill_from": pool.randint(2, 5), "backfill_to": second + pool.randint(1, 2)},
        {**distant, "backfill_from": 0, "backfill_to": far - pool.randint(1000, 2000)},
    ]


def _window(setting: Mapping[str, int]) -> range:
    if "backfill_from" in setting:
        return range(setting["backfill_from"], setting["backfill_to"] + 1)
    return range(setting["watermark"] - setting["lookback"], setting["upper"] + 1)


def expect(steps: Sequence[Step]) -> list[Expectation]:
    read: list[Row] = []
    expectations: list[Expectation] = []
    for place, step in enumerate(steps):
        if isinstance(step, Run):
            source = input_rows(steps[:place], "changes") or []
            read += [row for row in source if row["tick"] in _window(step.vars)]
            highest = {row["id"]: row for row in sorted(read, key=lambda row: row["version"])}
            expectations.append(Holds({"model": list(highest.values())}))
    return expectations


def allows(steps: Sequence[Step]) -> bool:
    written: dict[tuple[str, int], Row] = {}
    return all(
        row["version"] >= 0 and written.setdefault((row["id"], row["version"]), row) == row
        for step in steps
        if isinstance(step, Deliver | Replace)
        for row in step.rows
    ) and all(_is_valid(step.vars) for step in steps if isinstance(step, Run))


def _is_valid(setting: Mapping[str, int]) -> bool:
    ticks = _window(setting)
    ordinary = setting["lookback"] >= 0 and setting["upper"] >= setting["watermark"]
    return ordinary and len(ticks) > 0 and ticks[-1] <= setting["upper"]


def describe(setting: Mapping[str, Any]) -> str:
    ticks = _window(setting)
    return f"{'backfill' if 'backfill_from' in setting else 'window'} {ticks[0]}..{ticks[-1]}"
