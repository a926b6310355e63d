"""Write the sample data: a fictional bank's daily deliveries and its approved snapshots.

`python data/generate.py [DIR]` gives the same rows every time.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import duckdb

SEED = 20260302
DAYS = [date(2026, 3, 2) + timedelta(days=n) for n in range(30)]
DELIVERY_TIME = time(18)
LOOKBACK = timedelta(days=3)
PORTFOLIOS = ("cards", "corporate", "mortgages", "retail", "treasury")
FRIDAY = 4

DELIVERY_COLUMNS = {
    "movement_id": "bigint",
    "version": "integer",
    "business_date": "date",
    "portfolio": "varchar",
    "amount": "decimal(18,2)",
    "is_deleted": "boolean",
    "changed_at": "timestamp",
    "delivered_at": "timestamp",
}
SNAPSHOT_COLUMNS = {
    "cut_off": "timestamp",
    "covers_from": "date",
    "movement_id": "bigint",
    "business_date": "date",
    "portfolio": "varchar",
    "amount": "decimal(18,2)",
}


class Version(NamedTuple):
    movement_id: int
    version: int
    business_date: date
    portfolio: str
    amount: Decimal
    is_deleted: bool
    changed_at: datetime


Deliveries = dict[datetime, list[Version]]


def stamp(day: date) -> datetime:
    return datetime.combine(day, DELIVERY_TIME)


def draw_amount(rng: random.Random) -> Decimal:
    return Decimal(rng.choice((-1, 1)) * rng.randint(100, 2_500_000)).scaleb(-2)


def draw_versions(rng: random.Random, movement_id: int, day: date) -> Iterator[Version]:
    """A booking, and for about one in six, what happens to it afterwards."""
    booked_at = datetime.combine(day, time(8)) + timedelta(seconds=rng.randrange(12 * 3600))
    row = Version(movement_id, 1, day, rng.choice(PORTFOLIOS), draw_amount(rng), False, booked_at)
    yield row
    while not row.is_deleted and rng.random() < 0.16:
        pause = timedelta(minutes=rng.randint(5, rng.choice((600, 14_400))))
        row = row._replace(version=row.version + 1, changed_at=row.changed_at + pause)
        match rng.choices(("amount", "portfolio", "day", "delete"), (5, 2, 1, 2))[0]:
            case "amount":
                row = row._replace(amount=draw_amount(rng))
            case "portfolio":
                others = [name for name in PORTFOLIOS if name != row.portfolio]
                row = row._replace(portfolio=rng.choice(others))
            case "day":
                earlier = [d for d in DAYS if d <= day and d.weekday() <= FRIDAY]
                row = row._replace(business_date=rng.choice(earlier[-3:]))
            case "delete":
                row = row._replace(is_deleted=True)
        yield row


def draw_arrivals(rng: random.Random, row: Version) -> Iterator[datetime]:
    """The deliveries that carry a version. Only a repeat may come beyond the lookback."""
    later = [stamp(day) for day in DAYS if stamp(day) >= row.changed_at]
    if not later:
        return
    in_time = [at for at in later if at - row.changed_at <= LOOKBACK]
    first = rng.choice(in_time) if rng.random() < 0.15 else later[0]
    yield first
    if rng.random() < 0.05:
        yield rng.choice([at for at in later if at >= first][:8])


def told_stories() -> Iterator[tuple[Version, datetime]]:
    """Movements 1 to 6, which the walkthrough follows."""
    stories = [
        # id, version, business day, portfolio, amount, deleted, day changed, day delivered
        (1, 1, 2, "treasury", "5000.00", False, 2, 4),  # late, within the lookback
        (2, 1, 7, "retail", "120.00", False, 7, 7),  # all that Saturday holds,
        (2, 2, 6, "retail", "120.00", False, 9, 9),  # until a correction empties it
        (3, 1, 5, "corporate", "75000.00", False, 5, 12),  # a straggler
        (4, 2, 3, "cards", "45.00", False, 3, 3),  # the correction overtakes
        (4, 1, 3, "cards", "54.00", False, 3, 4),  # its original
        (5, 1, 10, "mortgages", "900.00", False, 10, 10),
        (5, 2, 10, "mortgages", "900.00", True, 11, 11),  # deleted,
        (5, 1, 10, "mortgages", "900.00", False, 10, 20),  # and not brought back by a repeat
        (6, 1, 13, "treasury", "-3100.00", False, 13, 13),
        (6, 2, 13, "treasury", "-1300.00", False, 16, 24),  # a straggling correction
    ]
    for key, version, day, portfolio, amount, deleted, changed, delivered in stories:
        changed_at = datetime(2026, 3, changed, 9 + version)
        row = Version(
            key, version, date(2026, 3, day), portfolio, Decimal(amount), deleted, changed_at
        )
        yield row, stamp(date(2026, 3, delivered))


def draw_deliveries(seed: int) -> Deliveries:
    rng = random.Random(seed)
    deliveries: Deliveries = defaultdict(list)
    for row, delivered_at in told_stories():
        deliveries[delivered_at].append(row)
    movement_id = 1000
    for day in DAYS:
        for _ in range(rng.randint(90, 130) if day.weekday() <= FRIDAY else 0):
            movement_id += 1
            for row in draw_versions(rng, movement_id, day):
                for delivered_at in draw_arrivals(rng, row):
                    deliveries[delivered_at].append(row)
    for rows in deliveries.values():
        rng.shuffle(rows)
    return deliveries


def approved_movements(deliveries: Deliveries, cut_off: datetime) -> list[Version]:
    """The live movements, as the source knew them from what it had sent by the cut-off."""
    sent = sorted(row for at, rows in deliveries.items() if at <= cut_off for row in rows)
    newest = {row.movement_id: row for row in sent}
    return [row for row in newest.values() if not row.is_deleted]


def write_parquet(path: Path, columns: Mapping[str, str], rows: Sequence[Sequence[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # One text parameter for each column: DuckDB binds Python values one at a time, slowly.
    texts = ["|".join(map(str, values)) for values in zip(*rows, strict=True)]
    casts = ", ".join(
        f"unnest(string_split(?, '|'))::{kind} as {name}" for name, kind in columns.items()
    )
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        connection.sql(f"select {casts}", params=texts).write_parquet(str(path))


def generate(folder: Path) -> None:
    deliveries = draw_deliveries(SEED)
    for day in DAYS:
        at = stamp(day)
        rows = [(*row, at) for row in deliveries[at]]
        write_parquet(folder / "deliveries" / f"{day}.parquet", DELIVERY_COLUMNS, rows)
        if day.weekday() == FRIDAY or day in (DAYS[0], DAYS[-1]):
            month = day.replace(day=1)
            approved = [
                (at, month, row.movement_id, row.business_date, row.portfolio, row.amount)
                for row in approved_movements(deliveries, at)
            ]
            write_parquet(folder / "approved" / f"{day}.parquet", SNAPSHOT_COLUMNS, approved)


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
