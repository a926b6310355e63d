"""When a five-field cron expression fires, and where that first differs from what is wanted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import zip_longest

from cronsim import CronSim, CronSimError

FIELDS = {
    "minute": "0 to 59",
    "hour": "0 to 23",
    "day-of-month": "1 to 31, and a day that the month has",
    "month": "1 to 12, or JAN to DEC",
    "day-of-week": "0 to 6, or SUN to SAT, with ranges that run upwards from Sunday",
}


class BadCron(Exception):
    """The message completes a sentence that starts with the expression."""


@dataclass(frozen=True)
class Mismatch:
    at: datetime
    missed: bool
    """Whether it should fire then and does not. Otherwise it fires, and should not."""


def parse(expression: str) -> CronSim:
    fields = expression.split()
    if len(fields) != len(FIELDS):
        count = f"{len(fields)} field{'' if len(fields) == 1 else 's'}"
        raise BadCron(f"has {count}, and needs five: {', '.join(FIELDS)}")
    try:
        return CronSim(expression, datetime(2000, 1, 1))
    except CronSimError as error:
        name = str(error).removeprefix("Bad ")
        written = fields[list(FIELDS).index(name)]
        raise BadCron(f"has a bad {name}, `{written}`. That field takes {FIELDS[name]}") from None
    except ValueError:
        raise BadCron("has a number that is far too long") from None


def days_from(first: date, count: int) -> Iterator[date]:
    return (first + timedelta(days) for days in range(count))


def fire_times(cron: CronSim, first: date, days: int, zone: tzinfo = UTC) -> Iterator[datetime]:
    """The instants, in UTC, at which it fires on these UTC days when it is read in `zone`."""
    clock = [time(hour, minute) for hour in sorted(cron.hours) for minute in sorted(cron.minutes)]
    end = first + timedelta(days)
    for day in days_from(first - timedelta(1), days + 2):
        if day.month in cron.months and cron.match_day(day):
            for each in clock:
                instant = datetime.combine(day, each, zone).astimezone(UTC)
                if first <= instant.date() < end:
                    yield instant


def first_mismatch(wanted: Iterable[datetime], fired: Iterable[datetime]) -> Mismatch | None:
    """Both are in order of time."""
    for due, actual in zip_longest(wanted, fired):
        if due != actual:
            missed = actual is None or (due is not None and due < actual)
            return Mismatch(due if missed else actual, missed)
    return None


def spelt(instant: datetime, zone: tzinfo = UTC) -> str:
    return f"{instant.astimezone(zone):%a %Y-%m-%d %H:%M}"
