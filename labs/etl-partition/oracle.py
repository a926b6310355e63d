"""Cases for etl-partition. Results come from a dict that holds each day's rows."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import chain
from random import Random

from straggler.core.cases import Expectation, Holds
from straggler.core.steps import Drop, Replace, Row, Run, Step, input_rows

IDS = ["a", "b", "c", "A", "a ", "1", "01", "o'k", "", "_", "%"]
PORTFOLIOS = ["cash", "cash", "bonds", "Cash ", "", None]
CENTS = [None, 0, 1, -1, 1010, 1010, -2575, 10**18 - 1, -12345678901234567]


def generate(rng: Random, pool: Random) -> list[Step]:
    first, *others = _days(pool)
    days = [first, *rng.sample(others, rng.randint(1, 2))]
    large = rng.random() < 0.05
    ids = [f"m{n}" for n in range(300)] if large else rng.sample(IDS, rng.randint(1, 3))

    def movement() -> Row:
        cents = rng.choice(CENTS)
        return {
            "movement_id": rng.choice(ids),
            "business_date": rng.choice(days),
            "portfolio": rng.choice(PORTFOLIOS),
            "amount": None if cents is None else Decimal(cents).scaleb(-2),
        }

    def edited(row: Row) -> list[Row]:
        column = rng.choice(list(row))
        corrected = {**row, column: movement()[column]}
        return rng.choice([[row], [row], [row], [], [row, row], [corrected], [corrected]])

    steps: list[Step] = []
    rows: list[Row] = []
    for number in range(rng.randint(2, 5)):
        day = rng.choice(days)
        if number and rng.random() < 0.12:
            steps.append(Drop("movements"))
        else:
            rows = [new for row in rows for new in edited(row)]
            rows += [movement() for _ in range(200 if large else rng.randint(0, 5))]
            if rng.random() < 0.2:
                rows = [row for row in rows if row["business_date"] != day]
            steps.append(Replace("movements", rows))
        steps.append(Run({"run_date": day}))
    return steps


def _days(pool: Random) -> list[date]:
    """A new year's day, its neighbours, and days that share only a part of its date."""
    first = date(pool.randint(2015, 2025), 1, 1)
    neighbours = [first + timedelta(days=offset) for offset in (0, -1, 1)]
    return [*neighbours, first.replace(month=2), first.replace(year=1999), first.replace(year=2099)]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    partitions: dict[date, list[Row]] = {}
    expectations: list[Expectation] = []
    for place, step in enumerate(steps):
        if isinstance(step, Run):
            day, source = step.vars["run_date"], input_rows(steps[:place], "movements")
            if source is not None:
                partitions[day] = [row for row in source if row["business_date"] == day]
            table = list(chain.from_iterable(partitions.values()))
            expectations.append(Holds({"model": table}, may_fail=source is None))
    return expectations


def allows(steps: Sequence[Step]) -> bool:
    """The first run needs its source, or there would be no table to judge."""
    first = next((place for place, step in enumerate(steps) if isinstance(step, Run)), 0)
    return input_rows(steps[:first], "movements") is not None


def window(steps: Sequence[Step], setting: Row) -> tuple[date, date]:
    day = date.fromisoformat(str(setting["run_date"]))
    return day, day
