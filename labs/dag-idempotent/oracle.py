"""Cases for dag-idempotent. Each day holds the file that its last good run read."""

from collections.abc import Sequence
from datetime import date
from random import Random

from rules.dag_files import (
    PORTFOLIOS,
    csv_file,
    each_run,
    read_file,
    some_amount,
    some_days,
    some_time_after,
    with_day_replaced,
)
from rules.dag_runs import judge_runs, last_vars, only_parses
from rules.dag_timeline import timeline as timeline
from straggler.core.cases import Expectation, Holds, Judged
from straggler.core.records import Observation
from straggler.core.results import Finding
from straggler.core.steps import Deliver, Row, Run, Step


def generate(rng: Random, pool: Random) -> list[Step]:
    days = some_days(rng, 3)
    steps: list[Step] = [some_time_after(rng, days[-1])]
    for day in rng.sample(days, 3) + rng.choices(days, k=2):
        rows: list[tuple[object, ...]] = [
            (f"m{rng.randrange(6)}", rng.choice(PORTFOLIOS), some_amount(rng))
            for _ in range(rng.choice([0, 1, 2, 3, 12]))
        ]
        rows += [("m9", "cards", "unknown")] * (rng.random() < 0.15)
        file = csv_file(f"landing/{day}.csv", "movement_id,portfolio,amount", rows)
        steps += [Deliver("files", [file]), Run({"date": day})]
    return [*steps, Run()]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    expectations: list[Expectation] = []
    table: list[Row] = []
    for given, before in each_run(steps):
        if only_parses(given):
            expectations.append(Judged())
            continue
        rows = read_file(before, f"landing/{given['date']}.csv")
        if rows is not None:
            table = with_day_replaced(table, given["date"], rows)
        expectations.append(Holds({"movements": table}, may_fail=rows is None or "clear" in given))
    return expectations


def judge(steps: Sequence[Step], observations: Sequence[Observation]) -> Finding | None:
    return judge_runs(last_vars(steps), expect(steps)[-1], observations[-1])


def allows(steps: Sequence[Step]) -> bool:
    """A single task is cleared only in a run that succeeded, and whose file is as it was."""
    loaded: dict[date | None, object] = {}
    for given, before in each_run(steps):
        day = given.get("date")
        rows = read_file(before, f"landing/{day}.csv")
        if "clear" in given and (rows is None or loaded.get(day) != rows):
            return False
        loaded[day] = rows
    return True
