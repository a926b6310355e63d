"""The CSV files that a DAG lab's cases deliver, as rows of the input `files`."""

import csv
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal, InvalidOperation
from random import Random
from typing import Any

from straggler.core.steps import Row, Run, SetClock, Step, input_rows

PORTFOLIOS = ["cards", "retail", "treasury", "wealth"]


def csv_file(path: str, header: str, rows: Sequence[Sequence[object]]) -> Row:
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    return {"path": path, "text": "".join(f"{line}\n" for line in lines)}


def read_file(steps: Sequence[Step], path: str) -> list[dict[str, Any]] | None:
    """Its rows after these steps. None if it is missing, or has an amount that is no number."""
    texts = {row["path"]: row["text"] for row in input_rows(steps, "files") or []}
    if path not in texts:
        return None
    try:
        return [
            {**row, "amount": Decimal(row["amount"]) if row["amount"] else None}
            for row in csv.DictReader(texts[path].splitlines())
        ]
    except InvalidOperation:
        return None


def each_run(steps: Sequence[Step]) -> Iterator[tuple[Row, Sequence[Step]]]:
    """The vars of each run, with the steps before it."""
    for place, step in enumerate(steps):
        if isinstance(step, Run):
            yield step.vars, steps[:place]


def with_day_replaced(table: Sequence[Row], day: date, rows: Sequence[Row]) -> list[Row]:
    kept = [row for row in table if row["business_date"] != day]
    return [*kept, *({"business_date": day, **row} for row in rows)]


def some_days(rng: Random, count: int) -> list[date]:
    """Days in a row, anywhere in two years."""
    first = date(2024, 1, 2) + timedelta(days=rng.randrange(700))
    return [first + timedelta(days=number) for number in range(count)]


def some_time_after(rng: Random, day: date) -> SetClock:
    return SetClock(datetime.combine(day + timedelta(days=rng.randint(2, 40)), time(9)))


def some_amount(rng: Random) -> Decimal:
    return Decimal(rng.choice([0, rng.randint(-9999, -1), *rng.sample(range(10**6), 3)])).scaleb(-2)
