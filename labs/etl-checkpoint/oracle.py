"""Cases for etl-checkpoint. Results come from two lists that only grow."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from straggler.core.cases import Expectation, Holds, Tables
from straggler.core.steps import Deliver, Drop, Replace, Row, Run, Step, input_rows

IDS = ["a", "a", "b", "c", "A ", "01", "o'k", "é", "", "_", "%"]
CENTS = [0, 1, -1, 100, 100, -2575, 10**18 - 1]


def generate(rng: Random, pool: Random) -> list[Step]:
    large = rng.random() < 0.05
    stride = 5000 if large else rng.choice([3, 3, 3, 500])
    loads = rng.randint(15, 30) if rng.random() < 0.03 else rng.randint(1, 3)
    watermark = 0
    steps: list[Step] = []
    for number in range(1 if large else loads):
        upper = max(1, watermark + rng.randint(-1, stride))
        if not number and rng.random() < 0.15:
            upper += 1_700_000_000_000
        count = rng.randint(1200, 1600) if large else rng.randint(0, 5)
        rows = [_movement(rng, watermark, upper) for _ in range(count)]
        rows += [row for row in rows if rng.random() < 0.15]
        if rng.random() < 0.1:
            steps += [Drop("movements"), Run({"upper": upper})]
        steps.append((Replace if rng.random() < 0.2 else Deliver)("movements", rows))
        if large:
            # Catches a load that commits in chunks, whether a statement copies a chunk or a row.
            kills = [*range(4, 10), len(rows) // 2, len(rows) * 9 // 10]
        else:
            kills = [rng.randint(2, 8 + len(rows)) for _ in range(rng.choice([0, 0, 1, 2]))]
        steps += [Run({"upper": upper}, kill_before=statement) for statement in kills]
        steps.append(Run({"upper": upper}))
        watermark = max(watermark, upper)
    return steps


def _movement(rng: Random, watermark: int, upper: int) -> Row:
    inside = rng.randint(min(watermark + 1, upper), upper)
    edge = rng.choice([watermark, upper]) + rng.randint(-1, 1)
    tick = max(1, inside if rng.random() < 0.7 else edge)
    return {"id": rng.choice(IDS), "tick": tick, "cents": rng.choice(CENTS)}


def expect(steps: Sequence[Step]) -> list[Expectation]:
    tables: Tables = {"loaded": [], "checkpoints": []}
    expectations: list[Expectation] = []
    for place, step in enumerate(steps):
        if not isinstance(step, Run):
            continue
        source = input_rows(steps[:place], "movements")
        if source is None:
            expectations.append(Holds(tables, may_fail=True))
            continue
        finished = _finished(tables, source, step.vars["upper"])
        or_else = None if step.kill_before is None else tables
        expectations.append(Holds(finished, or_else))
        if step.kill_before is None:
            tables = finished
    return expectations


def _finished(tables: Tables, source: Sequence[Row], upper: int) -> Tables:
    watermark = tables["checkpoints"][-1]["watermark"] if tables["checkpoints"] else 0
    ticks = range(watermark + 1, upper + 1)
    if not ticks:
        return tables
    return {
        "loaded": [*tables["loaded"], *(row for row in source if row["tick"] in ticks)],
        "checkpoints": [*tables["checkpoints"], {"watermark": upper}],
    }


def allows(steps: Sequence[Step]) -> bool:
    """A kill may leave either of two states. Only finishing the same load makes them one."""
    resumed = all(
        isinstance(following, Run) and following.vars == step.vars
        for step, following in pairwise(steps)
        if isinstance(step, Run) and step.kill_before is not None
    )
    rows = [row for step in steps if isinstance(step, Deliver | Replace) for row in step.rows]
    runs = [step for step in steps if isinstance(step, Run)]
    return (
        resumed
        and all(row["tick"] >= 1 for row in rows)
        and all(run.vars["upper"] >= 1 and run.kill_before != 0 for run in runs)
    )


def window(steps: Sequence[Step], given: Row) -> tuple[int, int] | None:
    """A killed run may have left its work to this one."""
    finished = [each for each in steps if isinstance(each, Run) and each.kill_before is None]
    watermark = max((run.vars["upper"] for run in finished), default=0)
    return (watermark + 1, given["upper"]) if given["upper"] > watermark else None
