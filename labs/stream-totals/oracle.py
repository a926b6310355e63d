"""Cases for stream-totals. A stream is played in Python, and its batches are delivered badly."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from random import Random

from straggler.core.cases import Expectation, Holds
from straggler.core.records import Observation
from straggler.core.steps import Replace, Row, Run, Step, input_rows
from straggler.core.tables import Table

PORTFOLIOS = ["cards", "retail", "Cards", "cards ", "o'neil", "", "_", "%"]
HOURS = [0, 1, 2, 12, 24, 24 * 366, -24 * 9000]
FIRST_BATCHES = [0, 0, 0, 7, 97, 2**31 - 2, 2**53 - 2]
CENTS = [0, 1, -1, 1010, 1010, -1010, 2575]
LARGE_CENTS = [12345678901234567, -9876543210987654]
MOST_ROWS_SHOWN = 8

Group = tuple[datetime, str]


def generate(rng: Random, pool: Random) -> list[Step]:
    runs: list[list[Row]] = [[] for _ in range(rng.randint(2, 4))]
    batches = _stream(rng)
    for number, batch in enumerate(batches):
        on_time = number * len(runs) // len(batches)
        arrival = on_time if rng.random() < 0.7 else rng.randrange(len(runs))
        runs[arrival] += batch
        if rng.random() < 0.25:
            rng.choice(runs[: arrival + 1]).extend(batch[: len(batch) // 2])
        if rng.random() < 0.4:
            rng.choice(runs[arrival:]).extend(batch)
    steps: list[Step] = []
    for rows in runs:
        rng.shuffle(rows)
        steps += [Replace("updates", rows), Run()]
    return steps


def _stream(rng: Random) -> list[list[Row]]:
    """What update mode emits: in each batch, the new total of each group that got an event."""
    large = rng.random() < 0.05
    first = datetime(rng.randint(2015, 2025), 12, 31, 23)
    windows = [first + timedelta(hours=hours) for hours in rng.sample(HOURS, rng.randint(1, 3))]
    names = [f"p{n}" for n in range(100)] if large else rng.sample(PORTFOLIOS, rng.randint(1, 3))
    cents = CENTS if large else CENTS + LARGE_CENTS
    totals: defaultdict[Group, Decimal] = defaultdict(Decimal)
    batch_id = rng.choice(FIRST_BATCHES)
    batches: list[list[Row]] = []
    for _ in range(rng.randint(2, 7)):
        events = 150 if large else rng.randint(1, 4)
        touched = [(rng.choice(windows), rng.choice(names)) for _ in range(events)]
        for group in touched:
            totals[group] += Decimal(rng.choice(cents)).scaleb(-2)
        batches.append(
            [
                {"batch_id": batch_id, "window_start": at, "portfolio": name, "total": total}
                for (at, name), total in totals.items()
                if (at, name) in touched
            ]
        )
        batch_id += rng.choice([1, 1, 1, 2, 30])
    return batches


def _deliveries(steps: Sequence[Step]) -> list[list[Row]]:
    return [
        input_rows(steps[:place], "updates") or []
        for place, step in enumerate(steps)
        if isinstance(step, Run)
    ]


def _group(row: Row) -> Group:
    return row["window_start"], row["portfolio"]


def _in_order(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row["batch_id"], _group(row)))


def expect(steps: Sequence[Step]) -> list[Expectation]:
    read: list[Row] = []
    expectations: list[Expectation] = []
    for rows in _deliveries(steps):
        read += rows
        newest = {_group(row): row for row in _in_order(read)}
        expectations.append(Holds({"model": list(newest.values())}))
    return expectations


def allows(steps: Sequence[Step]) -> bool:
    emitted: dict[tuple[int, Group], Row] = {}
    return all(
        row["batch_id"] >= 0 and emitted.setdefault((row["batch_id"], _group(row)), row) == row
        for rows in _deliveries(steps)
        for row in rows
    )


def timeline(steps: Sequence[Step], observations: Sequence[Observation]) -> Table:
    lines: list[tuple[object, ...]] = []
    read: list[Row] = []
    for number, rows in enumerate(_deliveries(steps), 1):
        told: list[tuple[object, ...]] = []
        for row in _in_order(rows):
            window, name = f"{row['window_start']:%Y-%m-%d %H:%M}", repr(row["portfolio"])
            told.append((row["batch_id"], window, name, row["total"], _remark(row, read)))
            read.append(row)
        if len(told) > MOST_ROWS_SHOWN:
            told[MOST_ROWS_SHOWN:] = [("", f"… and {len(told) - MOST_ROWS_SHOWN} more", "", "", "")]
        for place, cells in enumerate(told or [("", "no rows", "", "", "")]):
            lines.append(("" if place else number, *cells))
    return Table(("run", "batch", "window_start", "portfolio", "total", "note"), tuple(lines))


def _remark(row: Row, read: Sequence[Row]) -> str:
    earlier = [each["batch_id"] for each in read if _group(each) == _group(row)]
    notes = ["again"] * (row["batch_id"] in earlier)
    if earlier and max(earlier) > row["batch_id"]:
        notes.append(f"older than batch {max(earlier)}")
    return ", ".join(notes)
