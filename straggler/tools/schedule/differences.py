"""Where schedulers would not agree on a schedule. Straggler's own times are those of cronsim."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from straggler.tools.schedule import instants
from straggler.tools.schedule.request import Schedule


@dataclass(frozen=True)
class Note:
    topic: str
    text: str


def notes_on(schedule: Schedule, now: datetime) -> list[Note]:
    return [*_clock_changes(schedule, now), *_day_fields(schedule)]


def _clock_changes(schedule: Schedule, now: datetime) -> Iterator[Note]:
    """The next skipped time, and the next repeated one."""
    cron, zone = schedule.parsed(), schedule.zone
    if len(cron.hours) == 24 and schedule.follows_the_clock:
        return
    days = instants.matching(cron, instants.Span(now.date()).days(margin=1))
    changes = (day for day in days if len(instants.offsets_on(day, zone)) > 1)
    told = set()
    for day in islice(changes, 4):
        for minute in instants.minutes_in(instants.clock_of(cron)):
            first, second = instants.readings(day, minute, zone)
            if first != second and max(first, second) > now and (first > second) not in told:
                told.add(first > second)
                when = f"On {day} the clocks %s {minute // 60:02}:{minute % 60:02}."
                if first > second:
                    yield _skipped(schedule, when % "skip", first, second)
                else:
                    yield _repeated(schedule, when % "pass twice through")


def _skipped(schedule: Schedule, when: str, late: datetime, early: datetime) -> Note:
    change, moved = instants.change_after(early, schedule.zone), late.astimezone(schedule.zone)
    resumed = f"{change.astimezone(schedule.zone):%H:%M}"
    if schedule.follows_the_clock:
        text = f"cronsim drops that run. croniter fires at {resumed}, and Airflow at {moved:%H:%M}."
    elif late - change < timedelta(minutes=1):
        text = f"cronsim, croniter and Airflow all fire at {resumed} instead."
    else:
        text = f"cronsim and croniter fire at {resumed} instead, and Airflow at {moved:%H:%M}."
    return Note("skipped_time", f"{when} {text}")


def _repeated(schedule: Schedule, when: str) -> Note:
    if schedule.follows_the_clock:
        text = "cronsim and croniter fire both times, and Airflow only the second time."
    elif len(schedule.parsed().hours) == 24:
        text = "cronsim fires only the first time, and croniter and Airflow both times."
    else:
        text = (
            "cronsim fires only the first time, croniter both times, and Airflow only the second."
        )
    return Note("repeated_time", f"{when} {text}")


def _day_fields(schedule: Schedule) -> Iterator[Note]:
    dates, _, weekdays = schedule.fields[2:]
    if not {"*", "*/1"} & {dates, weekdays}:
        if schedule.parsed().day_and:
            text = (
                "One day field starts with *, so cronsim fires only when both match. croniter and "
                "Airflow fire when either does. Write that field as a list, and all take either."
            )
            yield Note("stepped_day", text)
        else:
            yield Note("either_day", "Both day fields are given, so it fires when either matches.")
    if re.search(r"(^|[,-])0*7\b", weekdays):
        yield Note("sunday_as_7", "GitHub Actions counts weekdays from 0 to 6: write Sunday as 0.")
    if re.search("L|#", (dates + weekdays).upper()):
        yield Note("extension", "L and # are extensions to cron, which GitHub Actions lacks.")
