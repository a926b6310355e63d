"""Cases for etl-late-sql."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from rules.changes import (
    Changes,
    has_sound_bounds,
    has_sound_versions,
    highest_read,
    lookback_window,
)
from straggler.core.cases import Expectation
from straggler.core.steps import Deliver, Run, Step


def generate(rng: Random, pool: Random) -> list[Step]:
    settings = _settings(pool)
    runs = [rng.choice(settings) for _ in range(rng.randint(2, 4))]
    if rng.random() < 0.6:
        runs.sort(key=lambda setting: setting["watermark"])
    source, windows = Changes(rng), [*map(lookback_window, runs)]
    steps: list[Step] = []
    for setting in runs:
        rows = source.around(lookback_window(setting), windows)
        if rows:
            steps.append(Deliver("changes", rows))
        steps.append(Run(setting))
    return steps


def _settings(pool: Random) -> list[dict[str, int]]:
    """Five windows that overlap or nearly touch, and a wide one far from them."""
    far = pool.randint(10**6, 10**9)
    shapes = [
        (pool.randint(0, 2), pool.randint(3, 5), pool.randint(1, 3)),
        (pool.randint(3, 5), 0, pool.randint(1, 3)),
        (pool.randint(5, 7), pool.randint(1, 4), 0),
        (pool.randint(7, 9), pool.randint(1, 3), pool.randint(2, 4)),
        (pool.randint(11, 14), pool.randint(4, 9), pool.randint(1, 4)),
        (far, pool.randint(100, 2000), pool.randint(100, 2000)),
    ]
    return [
        {"watermark": watermark, "lookback": lookback, "upper": watermark + ahead}
        for watermark, lookback, ahead in shapes
    ]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return highest_read(steps, "changes", lambda run, row: row["tick"] in lookback_window(run.vars))


def allows(steps: Sequence[Step]) -> bool:
    runs = [step for step in steps if isinstance(step, Run)]
    return has_sound_versions(steps) and all(has_sound_bounds(run.vars) for run in runs)


def describe(setting: Mapping[str, Any]) -> str:
    ticks = lookback_window(setting)
    return f"window {ticks[0]}..{ticks[-1]}"


def window(steps: Sequence[Step], setting: Mapping[str, Any]) -> tuple[int, int]:
    ticks = lookback_window(setting)
    return ticks[0], ticks[-1]
