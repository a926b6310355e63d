"""Cases for etl-reconcile. Results come from looking at each id's rows in turn."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from random import Random

from straggler.core.cases import Expectation, Holds
from straggler.core.steps import Replace, Row, Run, Step, input_rows

IDS = ["a", "b", "c", "d", "A", "a ", " a", "1", "01", "o'k", "é", "", "_", "%"]
# Values that are often made to stand in for NULL are here as real values.
PORTFOLIOS = [None, None, None, "cash", "bonds", "Cash", "cash ", "", " ", "-", "n/a", "unknown"]
CENTS = [None, None, None, 0, 1, -1, -100, 1010, -1010, -99900, -999900, 10**17 + 1, 10**17 + 2]
COPIES = [0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 11]


def generate(rng: Random, pool: Random) -> list[Step]:
    large = rng.random() < 0.05
    ids = [f"m{n}" for n in range(300)] if large else rng.sample(IDS, rng.randint(1, 8))

    def drawn(key: str) -> Row:
        cents = rng.choice(CENTS)
        amount = None if cents is None else Decimal(cents).scaleb(-2)
        return {"id": key, "portfolio": rng.choice(PORTFOLIOS), "amount": amount}

    def copy(row: Row) -> Row:
        other = drawn(row["id"])
        if row["portfolio"] and rng.random() < 0.15:
            lookalike = rng.choice([row["portfolio"].swapcase(), row["portfolio"] + " ", "%"])
            return {**row, "portfolio": lookalike}
        changed = rng.choice([[], [], ["portfolio"], ["amount"], ["portfolio", "amount"]])
        return {**row, **{column: other[column] for column in changed}}

    steps: list[Step] = []
    for _ in range(rng.randint(1, 3)):
        rows = [drawn(key) for key in ids]
        approved = [row for row in rows if rng.random() < 0.8]
        published = [copy(row) for row in rows for _ in range(rng.choice(COPIES))]
        rng.shuffle(published)
        steps += [Replace("approved", approved), Replace("published", published), Run()]
    return steps


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return [
        Holds({"model": _problems(steps[:place])})
        for place, step in enumerate(steps)
        if isinstance(step, Run)
    ]


def _problems(steps: Sequence[Step]) -> list[Row]:
    approved, published = _by_id(steps, "approved"), _by_id(steps, "published")
    return [
        {"id": key, "problem": _problem(len(approved[key]), len(published[key]))}
        for key in sorted({*approved, *published})
        if approved[key] != published[key]
    ]


def _problem(approved: int, published: int) -> str:
    if not approved:
        return "unexpected"
    return {0: "missing", 1: "mismatched"}.get(published, "duplicated")


def _by_id(steps: Sequence[Step], name: str) -> defaultdict[str, list[Row]]:
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for row in input_rows(steps, name) or []:
        rows[row["id"]].append(row)
    return rows


def allows(steps: Sequence[Step]) -> bool:
    return all(
        len(rows) == 1
        for place, step in enumerate(steps)
        if isinstance(step, Run)
        for rows in _by_id(steps[:place], "approved").values()
    )
