"""Cases for etl-backfill."""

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
from straggler.core.steps import Deliver, Replace, Run, Step


def generate(rng: Random, pool: Random) -> list[Step]:
    settings = _settings(pool)
    runs = [rng.choice(settings) for _ in range(rng.randint(2, 4))]
    if rng.random() < 0.6:
        runs.sort(key=lambda setting: "backfill_from" in setting)
    source, windows = Changes(rng), [*map(_window, runs)]
    steps: list[Step] = []
    for setting in runs:
        rows = source.around(_window(setting), windows)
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
    return lookback_window(setting)


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return highest_read(steps, "changes", lambda run, row: row["tick"] in _window(run.vars))


def allows(steps: Sequence[Step]) -> bool:
    runs = [step for step in steps if isinstance(step, Run)]
    return has_sound_versions(steps) and all(_is_valid(run.vars) for run in runs)


def _is_valid(setting: Mapping[str, int]) -> bool:
    ticks = _window(setting)
    return has_sound_bounds(setting) and len(ticks) > 0 and ticks[-1] <= setting["upper"]


def describe(setting: Mapping[str, Any]) -> str:
    ticks = _window(setting)
    return f"{'backfill' if 'backfill_from' in setting else 'window'} {ticks[0]}..{ticks[-1]}"


def window(steps: Sequence[Step], setting: Mapping[str, Any]) -> tuple[int, int]:
    ticks = _window(setting)
    return ticks[0], ticks[-1]
