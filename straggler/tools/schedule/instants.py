"""Every instant at which a schedule fires, over a whole turn of the calendar.

A day's times are the bits of one integer, a bit for each minute, so `* * * * *` costs no more
than a daily time does.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from cronsim import CronSim

from straggler.tools.schedule.request import Schedule

YEARS = 28
"""In that time every date falls on every weekday."""
DAY = 24 * 60
MINUTE = timedelta(minutes=1)

Firings = dict[date, int]
"""The minutes of each UTC day on which there are any."""


@dataclass(frozen=True)
class Span:
    first: date

    @property
    def end(self) -> date:
        return self.first + timedelta(YEARS * 365 + 7)

    def days(self, margin: int = 0) -> Iterator[date]:
        numbers = range(self.first.toordinal() - margin, self.end.toordinal() + margin)
        return map(date.fromordinal, numbers)


def minutes_in(bits: int) -> list[int]:
    return [minute for minute in range(DAY) if bits >> minute & 1]


def bits_of(minutes: Iterable[int]) -> int:
    return sum(1 << minute for minute in set(minutes))


def clock_of(cron: CronSim) -> int:
    return bits_of(hour * 60 + minute for hour in cron.hours for minute in cron.minutes)


def matching(cron: CronSim, days: Iterable[date]) -> Iterator[date]:
    return (day for day in days if day.month in cron.months and cron.match_day(day))


def offsets_on(day: date, zone: tzinfo) -> set[timedelta]:
    """More than one means that the clocks change on that day."""
    ends = (time(0, 0), time(23, 59, fold=1))
    return {zone.utcoffset(datetime.combine(day, each)) or timedelta() for each in ends}


def readings(day: date, minute: int, zone: tzinfo) -> tuple[datetime, datetime]:
    """A time on the clock as two instants: rising if it is repeated, falling if it is skipped."""
    local = datetime.combine(day, time(*divmod(minute, 60)), zone)
    return local.astimezone(UTC), local.replace(fold=1).astimezone(UTC)


def change_after(instant: datetime, zone: tzinfo) -> datetime:
    """When the clocks change, for an instant that is known to be shortly before they do."""
    before = instant.astimezone(zone).utcoffset()
    while instant.astimezone(zone).utcoffset() == before:
        instant += MINUTE
    return instant


def firings(schedule: Schedule, zone: tzinfo, span: Span, clock: int | None = None) -> Firings:
    """When it fires if it is read in `zone`. `clock` stands in for its own times of day."""
    cron = schedule.parsed()
    clock = clock or clock_of(cron)
    found: Firings = defaultdict(int)
    for day in matching(cron, span.days(margin=2)):
        offset, *others = offsets_on(day, zone)
        if others:
            for minute in minutes_in(clock):
                for instant in _on_a_change(day, minute, zone, schedule.follows_the_clock):
                    found[instant.date()] |= 1 << instant.hour * 60 + instant.minute
            continue
        days, minutes = divmod(-offset // MINUTE, DAY)
        later, same = divmod(clock << minutes, 1 << DAY)
        found[day + timedelta(days)] |= same
        found[day + timedelta(days + 1)] |= later
    first, end = span.first, span.end
    return {day: bits for day, bits in found.items() if bits and first <= day < end}


def _on_a_change(day: date, minute: int, zone: tzinfo, follows_the_clock: bool) -> set[datetime]:
    first, second = readings(day, minute, zone)
    if first <= second:
        return {first, second} if follows_the_clock else {first}
    return set() if follows_the_clock else {change_after(second, zone)}
