"""What starts a workflow, and when."""

import heapq
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from rules import cron
from rules.shell_text import shown
from rules.workflow import Place, Workflow
from straggler.core.results import Finding

DUE = time(0, 30)
SCHEDULE = ("on", "schedule")

_VALUE = "([0-9]+|[A-Za-z]{3})"
_TERM = re.compile(rf"(\*|{_VALUE}(-{_VALUE})?)(/[0-9]+)?")


def schedule_mistakes(workflow: Workflow) -> Iterator[tuple[Place, str]]:
    for number, entry in enumerate(workflow.triggers.get("schedule") or []):
        if reason := _cron_mistake(entry["cron"]):
            yield (*SCHEDULE, number, "cron"), f"`{shown(entry['cron'])}` {reason}."
        if (zone := entry.get("timezone", "UTC")) not in _zone_names():
            reason = f"`{shown(zone)}` is not an IANA time zone, such as Asia/Kolkata."
            yield (*SCHEDULE, number, "timezone"), reason


def other_trigger(workflow: Workflow) -> Finding | None:
    for number, event in enumerate(workflow.triggers):
        if event not in ("schedule", "workflow_dispatch"):
            key = event if isinstance(workflow.content["on"], dict) else number
            message = f"`{event}` starts it too. Only `schedule` and `workflow_dispatch` may."
            return workflow.fault(message, "on", key)
    return None


def wrong_time(workflow: Workflow, first: date, days: int) -> Finding | None:
    written = workflow.triggers.get("schedule")
    if not written:
        return workflow.fault("Nothing starts it each day: `on` has no `schedule`.", "on")
    entries = [(each["cron"], each.get("timezone", "UTC")) for each in written]
    distinct = list(dict.fromkeys(entries))
    # Implementations differ on `*/2` for one kind of day beside a list for the other.
    mismatch = _mismatch(distinct, first, days, either_day=False)
    split = any(_has_stepped_day(expression) for expression, _ in distinct)
    if split and bool(mismatch) != bool(_mismatch(distinct, first, days, either_day=True)):
        return workflow.doubt("whether GitHub wants both day fields to match, or either", *SCHEDULE)
    if mismatch:
        return _told(workflow, distinct, mismatch)
    if distinct != entries:
        return workflow.doubt("whether a schedule that is given twice fires twice", *SCHEDULE)
    return None


def _told(workflow: Workflow, entries: list[tuple[str, str]], mismatch: cron.Mismatch) -> Finding:
    day = mismatch.at.date()
    fired = [f"{each:%H:%M}" for each in _fired(entries, day, 1, either_day=False)]
    times = ", ".join(fired[:4]) + (f" and {len(fired) - 4} more times" if fired[4:] else "")
    happens = f"it fires at {times} UTC" if fired else "it does not fire"
    message = f"On {day:%a %Y-%m-%d} {happens}. It should fire once, at {DUE:%H:%M} UTC."
    for name in dict.fromkeys(name for _, name in entries):
        noon = datetime.combine(day, time(12), ZoneInfo(name))
        if len({(noon + timedelta(30 * months)).utcoffset() for months in range(12)}) > 1:
            message += f" {name} moves its clocks, and UTC does not."
    place: Place = (*SCHEDULE, 0, "cron") if len(entries) == 1 else SCHEDULE
    return workflow.fault(message, *place)


def _mismatch(
    entries: list[tuple[str, str]], first: date, days: int, either_day: bool
) -> cron.Mismatch | None:
    wanted = (datetime.combine(day, DUE, UTC) for day in cron.days_from(first, days))
    return cron.first_mismatch(wanted, _fired(entries, first, days, either_day))


def _fired(
    entries: list[tuple[str, str]], first: date, days: int, either_day: bool
) -> Iterator[datetime]:
    streams = []
    for expression, zone in entries:
        parsed = cron.parse(expression)
        if either_day and _has_stepped_day(expression):
            parsed.day_and = False
        streams.append(cron.fire_times(parsed, first, days, ZoneInfo(zone)))
    return heapq.merge(*streams)


def _has_stepped_day(expression: str) -> bool:
    days = expression.split()[2::2]
    return "*" not in days and any(each.startswith("*") for each in days)


def _cron_mistake(expression: str) -> str | None:
    try:
        cron.parse(expression)
    except cron.BadCron as error:
        return str(error)
    for name, field in zip(cron.FIELDS, expression.split(), strict=True):
        if not all(_TERM.fullmatch(term) for term in field.split(",")):
            return f"has a {name}, `{field}`, that uses more than GitHub's * , - and /"
    if re.search(r"(^|[,-])0*7\b", expression.split()[4]):
        return "has a 7 for the day of the week. GitHub's run from 0, for Sunday, to 6"
    return None


@cache
def _zone_names() -> frozenset[str]:
    return frozenset(files("tzdata").joinpath("zones").read_text(encoding="utf-8").split())
