"""Cases for recover-classify. Results come from reading each interval's evidence in turn."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random

from straggler.core.cases import Expectation, Holds
from straggler.core.steps import Replace, Row, Run, Step, input_rows

IDS = ["a", "b", "c", "d", "e", "A", "a ", "1", "01", "o'k", "é", "", "_", "%"]
CHECKSUMS = [None, "9f", "9f", "9f", "9F", "9f ", "09", "9", "", "9_"]
STATES = ["success", "failed", "running", "queued"]
FOUND = ["complete", "complete", "nothing", "nothing", "nothing", "partial", "unreachable"]
SOURCES = ["bucket", "catalog", "Bucket", "replica"]
STOP = datetime(2026, 3, 31, 21, 40)
TIMES = [STOP + timedelta(seconds=n) for n in (-86_400, -2400, -1, 0, 0.001, 1, 300, 9000, 90_000)]


def generate(rng: Random, pool: Random) -> list[Step]:
    steps: list[Step] = []
    ids = [f"i{n}" for n in range(150)] if rng.random() < 0.05 else rng.sample(IDS, 7)
    for _ in range(rng.choice([1, 1, 2])):
        tables: dict[str, list[Row]] = {"intervals": [], "history": [], "looks": []}
        for key in ids:
            checksum = rng.choice(CHECKSUMS)
            if rng.random() < 0.9:
                stopped_at = rng.choice([None, STOP, STOP, STOP, *rng.sample(TIMES, 2)])
                tables["intervals"] += [{"id": key, "checksum": checksum, "stopped_at": stopped_at}]
            states = rng.choices(STATES, k=rng.choice([0, 0, 1, 1, 2, 3]))
            tables["history"] += [{"id": key, "state": state} for state in states]
            tables["looks"] += [
                {
                    "id": key,
                    "seen_at": seen_at,
                    "seen_in": rng.choice(SOURCES),
                    "found": (found := rng.choice(FOUND)),
                    "checksum": rng.choice([checksum, rng.choice(CHECKSUMS)])
                    if found in ("complete", "partial") or rng.random() < 0.3
                    else None,
                }
                for seen_at in rng.sample(TIMES, rng.choice([0, 1, 1, 1, 2, 2, 3]))
            ]
        for name, rows in tables.items():
            steps.append(Replace(name, rng.sample(rows, len(rows) * (rng.random() < 0.95))))
        steps.append(Run())
    return steps


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return [
        Holds({"model": [_classed(interval, history, looks) for interval in intervals]})
        for intervals, history, looks in _inputs(steps)
    ]


def _classed(interval: Row, history: Sequence[Row], looks: Sequence[Row]) -> Row:
    claimed = {"id": interval["id"], "state": "success"} in history
    row = {"id": interval["id"], "status": "unresolved", "claimed": claimed}
    own = [look for look in looks if look["id"] == interval["id"]]
    if not own:
        return {**row, "found": None, "seen_at": None, "seen_in": None}
    look = max(own, key=lambda each: each["seen_at"])
    match look["found"], interval["checksum"], interval["stopped_at"]:
        case "complete", str(wanted), _ if look["checksum"] == wanted:
            row["status"] = "confirmed"
        case "nothing", _, datetime() as stopped if stopped < look["seen_at"] and not claimed:
            row["status"] = "absent"
    return row | {name: look[name] for name in ("found", "seen_at", "seen_in")}


def _inputs(steps: Sequence[Step]) -> list[list[list[Row]]]:
    return [
        [input_rows(steps[:place], name) or [] for name in ("intervals", "history", "looks")]
        for place, step in enumerate(steps)
        if isinstance(step, Run)
    ]


def allows(steps: Sequence[Step]) -> bool:
    return all(
        len({row["id"] for row in intervals}) == len(intervals)
        and len({(row["id"], row["seen_at"]) for row in looks}) == len(looks)
        for intervals, _, looks in _inputs(steps)
    )
