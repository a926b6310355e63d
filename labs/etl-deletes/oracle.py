"""Cases for etl-deletes."""

from collections.abc import Sequence
from decimal import Decimal
from random import Random

from rules.changes import Changes, has_sound_versions, highest_read
from straggler.core.cases import Expectation
from straggler.core.steps import Replace, Row, Run, Step


def generate(rng: Random, pool: Random) -> list[Step]:
    def row(key: str, version: int, amount: Decimal | None) -> Row:
        return {"id": key, "version": version, "amount": amount, "is_deleted": rng.random() < 0.4}

    source = Changes(rng)
    steps: list[Step] = []
    for _ in range(rng.randint(2, 4)):
        steps += [Replace("delivery", source.delivery(row)), Run()]
    return steps


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return highest_read(steps, "delivery", lambda run, row: True)


def allows(steps: Sequence[Step]) -> bool:
    return has_sound_versions(steps)
