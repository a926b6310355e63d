"""Cases for etl-deletes. Results come from a list of every row that has been delivered."""

from collections.abc import Sequence
from decimal import Decimal
from random import Random

from straggler.core.cases import Expectation, Holds
from straggler.core.steps import Deliver, Replace, Row, Run, Step, input_rows

IDS = ["a", "b", "A", "a ", " a", "1", "01", "o'k", "", "_", "%"]
VERSIONS = [0, 1, 2, 3, 9, 10, 11, 100, 40_000, 2_000_000_000]
CENTS = [None, None, 0, 1, -1, 1010, 1010, -2575, 10**18 - 1, -12345678901234567]


def generate(rng: Random, pool: Random) -> list[Step]:
    large = rng.random() < 0.05
    ids = [f"m{n}" for n in range(300)] if large else rng.sample(IDS, rng.randint(1, 5))
    versions = VERSIONS[: rng.choice([4, 7, len(VERSIONS)])]
    written: dict[tuple[str, int], Row] = {}

    def change() -> Row:
        key, version, cents = rng.choice(ids), rng.choice(versions), rng.choice(CENTS)
        row = {
            "id": key,
            "version": version,
            "amount": None if cents is None else Decimal(cents).scaleb(-2),
            "is_deleted": rng.random() < 0.4,
        }
        # Drawing an id and version again delivers an exact copy.
        return written.setdefault((key, version), row)

    steps: list[Step] = []
    for _ in range(rng.randint(2, 4)):
        rows = [change() for _ in range(300 if large else rng.randint(0, 6))]
        steps += [Replace("delivery", rows), Run()]
    return steps


def expect(steps: Sequence[Step]) -> list[Expectation]:
    read: list[Row] = []
    expectations: list[Expectation] = []
    for place, step in enumerate(steps):
        if isinstance(step, Run):
            read += input_rows(steps[:place], "delivery") or []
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
    )
