"""Cases for recover-totals. Results come from replaying the versions into a ledger."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from random import Random

from straggler.core.cases import Expectation, Holds
from straggler.core.steps import Replace, Row, Run, Step, input_rows

IDS = ["a", "b", "c", "d", "e", "A", "a ", "1", "01", "o'k", "_", "%"]
PORTFOLIOS = ["cards", "retail", "treasury", "Cards", "cards ", "", "%"]
CENTS = [0, 1, -1, 10, 20, 1010, 1010, -1010, 10**16 + 1]
CUT_OFF = datetime(2026, 3, 31, 18)
TIMES = [CUT_OFF + timedelta(seconds=n) for n in (-400_000, -3600, -1, 0, 0.001, 1, 9000, 90_000)]


def generate(rng: Random, pool: Random) -> list[Step]:
    large = rng.random() < 0.05
    ids = [f"m{n}" for n in range(200)] if large else rng.sample(IDS, rng.randint(1, 7))
    portfolios = rng.sample(PORTFOLIOS, rng.randint(2, 4))

    def amount() -> Decimal:
        return Decimal(rng.choice(CENTS[:-1] if large else CENTS)).scaleb(-2)

    movements: list[Row] = [
        {
            "id": key,
            "version": version,
            "portfolio": rng.choice(portfolios),
            "amount": None if rng.random() < 0.7 / (len(ids) + 2) else amount(),
            "changed_at": rng.choice(TIMES),
        }
        for key in ids
        for version in rng.sample([0, 1, 2, 3, 10], rng.randint(1, 3))
    ]
    rng.shuffle(movements)
    steps: list[Step] = [Replace("movements", movements)]
    for cut_off in rng.sample([CUT_OFF, CUT_OFF, CUT_OFF, *TIMES], rng.choice([1, 1, 2])):
        positions = _positions(movements, cut_off)
        approved = [
            {
                "portfolio": name,
                "amount": (positions.get(name) or Decimal(0)) + amount() * rng.choice([0, 0, 1]),
            }
            for name in portfolios
            if rng.random() < 0.8
        ]
        steps += [Replace("sign_off", [{"cut_off": cut_off}]), Replace("approved", approved), Run()]
    return steps


def _positions(movements: Sequence[Row], cut_off: datetime) -> dict[str, Decimal | None]:
    ledger = {}
    for row in sorted(movements, key=lambda row: row["version"]):
        if row["changed_at"] <= cut_off:
            ledger[row["id"]] = row
    positions: dict[str, Decimal | None] = {}
    for row in ledger.values():
        so_far = positions.get(row["portfolio"], Decimal(0))
        unknown = so_far is None or row["amount"] is None
        positions[row["portfolio"]] = None if unknown else so_far + row["amount"]
    return positions


def expect(steps: Sequence[Step]) -> list[Expectation]:
    expectations: list[Expectation] = []
    for sign_off, approved, movements in _inputs(steps):
        signed = {row["portfolio"]: row["amount"] for row in approved}
        positions = _positions(movements, sign_off[0]["cut_off"])
        rows = []
        for name in sorted({*signed, *positions}):
            wanted, found = signed.get(name, Decimal("0.00")), positions.get(name, Decimal("0.00"))
            verdict = {None: "unknown", wanted: "agrees"}.get(found, "differs")
            rows += [
                {"portfolio": name, "approved": wanted, "published": found, "verdict": verdict}
            ]
        expectations.append(Holds({"model": rows}))
    return expectations


def _inputs(steps: Sequence[Step]) -> list[list[list[Row]]]:
    return [
        [input_rows(steps[:place], name) or [] for name in ("sign_off", "approved", "movements")]
        for place, step in enumerate(steps)
        if isinstance(step, Run)
    ]


def allows(steps: Sequence[Step]) -> bool:
    return all(
        len(sign_off) == 1
        and len({row["portfolio"] for row in approved}) == len(approved)
        and len({(row["id"], row["version"]) for row in movements}) == len(movements)
        for sign_off, approved, movements in _inputs(steps)
    )


def window(steps: Sequence[Step], setting: Row) -> tuple[None, datetime]:
    (sign_off,) = input_rows(steps, "sign_off") or []
    return None, sign_off["cut_off"]
