"""Cases for etl-totals. Results come from a dict that holds each day's amounts."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from straggler.core.cases import Expectation, Holds
from straggler.core.steps import Replace, Row, Run, Step, input_rows

IDS = ["a", "b", "c", "d", "A", "a ", "1", "01", "_", "%"]
OFFSETS = [0, 1, 2, 3, 31, 366, -9000, 30_000]
CENTS = [0, 1, -1, 1010, 1010, -1010, 2575]
LARGE_CENTS = [12345678901234567, -98765432109876543]


def generate(rng: Random, pool: Random) -> list[Step]:
    large = rng.random() < 0.05
    ids = [f"m{n}" for n in range(300)] if large else rng.sample(IDS, rng.randint(2, 7))
    offsets = range(150) if large else rng.sample(OFFSETS, rng.randint(2, 4))
    first = date(rng.randint(2015, 2025), 12, 30)
    days = [first + timedelta(days=offset) for offset in offsets]
    # Only a few movements may be large, so that every total fits a decimal(18,2).
    cents = CENTS if large else CENTS + LARGE_CENTS
    movements: dict[str, Row] = {}

    def edit() -> Row:
        key = rng.choice(ids)
        old = movements.pop(key, None)
        if old and rng.random() < 0.3:
            return {"id": key, "old_date": old["business_date"], "new_date": None}
        day, amount = rng.choice(days), Decimal(rng.choice(cents)).scaleb(-2)
        movements[key] = {"id": key, "business_date": day, "amount": amount}
        return {"id": key, "old_date": old["business_date"] if old else None, "new_date": day}

    steps: list[Step] = []
    pending: list[Row] = []
    for _ in range(rng.randint(2, 4)):
        pending += [edit() for _ in range(300 if large else rng.randint(0, 6))]
        # Some changes are announced only to a later run, and some to two runs.
        changes = [change for change in pending if rng.random() < 0.75]
        pending = [change for change in pending if change not in changes or rng.random() < 0.1]
        steps += [Replace("movements", [*movements.values()]), Replace("changes", changes), Run()]
    return steps


def expect(steps: Sequence[Step]) -> list[Expectation]:
    amounts: dict[date, list[Decimal]] = {}
    expectations: list[Expectation] = []
    for place, step in enumerate(steps):
        if not isinstance(step, Run):
            continue
        movements = input_rows(steps[:place], "movements") or []
        for change in input_rows(steps[:place], "changes") or []:
            for day in filter(None, [change["old_date"], change["new_date"]]):
                amounts[day] = [row["amount"] for row in movements if row["business_date"] == day]
        totals = [
            {"business_date": day, "movement_count": len(each), "total": sum(each)}
            for day, each in amounts.items()
            if each
        ]
        expectations.append(Holds({"model": totals}))
    return expectations


def allows(steps: Sequence[Step]) -> bool:
    seen = [
        input_rows(steps[:place], "movements") or []
        for place, step in enumerate(steps)
        if isinstance(step, Run)
    ]
    return all(
        len({row["id"] for row in rows}) == len(rows)
        and sum(abs(row["amount"]) for row in rows) < 10**16
        for rows in seen
    )
