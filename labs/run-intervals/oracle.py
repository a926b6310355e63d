"""Cases for run-intervals. Ticks come from walking the calendar, with no cron library."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

from straggler.core.cases import Expectation, Returns
from straggler.core.steps import Call, Step

DAY = timedelta(days=1)
MOST_TICKS = 1000
PRESETS = {"@weekly": "0 0 * * 0"}
FIELD_RANGES = [(0, 59), (0, 23), (1, 31), (1, 12), (0, 6)]
STEADY_ZONES = ["UTC", "UTC", "Asia/Kolkata", "Asia/Kathmandu", "Pacific/Honolulu"]
SHIFTING_ZONES = ["America/New_York", "Europe/London", "Australia/Sydney"]
# The days around those zones' clock changes, and the turns of a year and of a leap February.
FIRST_DAYS = ["2026-03-05", "2026-03-26", "2026-04-02", "2026-10-01", "2026-10-22", "2026-10-29"]
FIRST_DAYS += ["2025-12-29", "2028-02-26"]
SHAPES = {
    "{minute} {hour} * * *": 12,
    "0 0 * * *": 12,
    "{minute} {hour},23 * * *": 6,
    "{minute} */6 * * *": 5,
    "{minute} {hour} * * 1-5": 20,
    "{minute} {hour} * * {weekday}": 50,
    "{minute} {hour} 15 * {weekday}": 50,
    "{minute} {hour} 1 * *": 200,
    "{minute} {hour} 31 * *": 400,
    "0 {hour} 1 */3 *": 800,
}
"""Schedules, each with the days that a case of it spans. None names 01:00 to 02:59."""
FREQUENT_SHAPES = {"{minute} * * * *": 2, "*/15 * * * *": 1, "0 * * * *": 37}


def generate(rng: Random, pool: Random) -> list[Step]:
    return [_call(rng) for _ in range(rng.choice([1, 1, 2]))]


def _call(rng: Random) -> Call:
    zone = rng.choice(STEADY_ZONES + SHIFTING_ZONES)
    shapes = SHAPES | FREQUENT_SHAPES if zone in STEADY_ZONES else SHAPES
    shape, days = rng.choice(list(shapes.items()))
    cron = shape.format(
        minute=rng.choice([0, 0, 30, 59]),
        hour=rng.choice([0, 3, 6, 12, 21]),
        weekday=rng.randint(0, 6),
    )
    first = date.fromisoformat(rng.choice(FIRST_DAYS)) + rng.randint(-2, 2) * DAY
    ticks = _ticks(cron, zone, first, first + days * DAY)
    ticks = ticks[: rng.choice([3, 6, 6, len(ticks)])]

    def near(tick: datetime) -> datetime:
        return tick + timedelta(seconds=rng.choice([0, 0, 0, 1, -1, 60, -60, 20_000, -20_000]))

    start, now = near(rng.choice(ticks[:2])), near(rng.choice([*ticks, *[ticks[-1]] * len(ticks)]))
    job = {
        "timetable": rng.choice(["interval", "trigger"]),
        "cron": cron,
        "zone": zone,
        "start": _spelt(start),
        "end": rng.choice([None, _spelt(max(start, near(rng.choice(ticks + ticks[-3:]))))]),
        "catchup": rng.random() < 0.55,
        "last": None,
        "now": _spelt(now),
    }
    if (made := _could_have_run(job)) and rng.random() < 0.45:
        job["last"] = rng.choice(made + made[-2:])
    return Call(job)


def _fields(cron: str) -> Iterator[set[int]]:
    for field, (lowest, highest) in zip(PRESETS.get(cron, cron).split(), FIELD_RANGES, strict=True):
        values: set[int] = set()
        for part in field.split(","):
            span, _, step = part.partition("/")
            bounds = [lowest, highest] if span == "*" else list(map(int, span.split("-")))
            values.update(range(bounds[0], bounds[-1] + 1, int(step or 1)))
        yield values


def _wall_times(cron: str, zone: str, first: date, final: date) -> Iterator[set[datetime]]:
    """Each local time that the schedule names, in UTC. At a clock change it has two readings."""
    minutes, hours, days, months, weekdays = _fields(cron)
    # When both day fields are restricted, either is enough.
    meets = any if len(days) < 31 and len(weekdays) < 7 else all
    for day in map(date.fromordinal, range(first.toordinal(), final.toordinal() + 1)):
        if day.month in months and meets([day.day in days, day.isoweekday() % 7 in weekdays]):
            for at in (time(hour, minute) for hour in hours for minute in minutes):
                local = datetime.combine(day, at, ZoneInfo(zone))
                yield {local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)}


def _ticks(cron: str, zone: str, first: date, final: date) -> list[datetime]:
    """Airflow takes the later of two readings, unless the schedule names every hour."""
    hourly = len(list(_fields(cron))[1]) == 24
    readings = _wall_times(cron, zone, first, final)
    return sorted({tick for each in readings for tick in (each if hourly else [max(each)])})


def _runs(job: Mapping[str, Any]) -> Iterator[dict[str, str]]:
    start, now = _time(job["start"]), _time(job["now"])
    ticks = _ticks(job["cron"], job["zone"], start.date() - DAY, now.date() + DAY)
    lag = int(job["timetable"] == "interval")
    newest_due = bisect_right(ticks, now) - 1 - lag
    place = bisect_left(ticks, start)
    if job["last"]:
        place = max(place, bisect_right(ticks, _time(job["last"])))
    if not job["catchup"]:
        place = max(place, newest_due)
    while place <= newest_due and not (job["end"] and ticks[place] > _time(job["end"])):
        yield {"logical_date": _spelt(ticks[place]), "run_after": _spelt(ticks[place + lag])}
        place += 1


def _could_have_run(job: Mapping[str, Any]) -> list[str]:
    return [run["logical_date"] for run in _runs({**job, "catchup": True, "last": None})]


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def _spelt(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(":00")


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return [Returns(list(_runs(step.arguments))) for step in steps if isinstance(step, Call)]


def allows(steps: Sequence[Step]) -> bool:
    return all(isinstance(step, Call) and _is_promised(step.arguments) for step in steps)


def _is_promised(job: Mapping[str, Any]) -> bool:
    """Cron libraries disagree at a skipped or repeated time, and on `*/2` beside a weekday."""
    first, final = _time(job["start"]).date() - DAY, _time(job["now"]).date() + DAY
    readings = list(_wall_times(job["cron"], job["zone"], first, final))
    if job["cron"] in PRESETS or any(len(each) > 1 for each in readings):
        return False
    _, _, days, _, weekdays = job["cron"].split()
    return (
        not (days.startswith("*/") and weekdays != "*")
        and len(readings) <= MOST_TICKS
        and (job["end"] or job["start"]) >= job["start"]
        and job["last"] in [None, *_could_have_run(job)]
    )
