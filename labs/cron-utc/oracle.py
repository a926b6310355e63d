"""Cases for cron-utc. What is wanted is worked out from Pune's calendar, with no cron at all."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from difflib import get_close_matches
from itertools import islice, zip_longest
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

from rules import cron
from straggler.core.cases import Expectation, Judged
from straggler.core.records import Observation
from straggler.core.results import Finding, Verdict
from straggler.core.steps import Call, Step
from straggler.core.tables import Table

PUNE = ZoneInfo("Asia/Kolkata")
# The time in Pune, and the days there, from 0 for Monday.
WANTED = {
    "daily_refresh": (time(6, 0), range(7)),
    "weekly_report": (time(7, 15), range(1)),
    "early_monday": (time(3, 0), range(1)),
    "weekday_close": (time(4, 0), range(5)),
}
ROWS_SHOWN = 3


def generate(rng: Random, pool: Random) -> list[Step]:
    first = date(2026, 1, 1) + timedelta(rng.randrange(400 * 365))
    return [Call({"key": key, "first": first, "days": rng.choice([7, 31, 366])}) for key in WANTED]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return [Judged() for _ in steps]


def allows(steps: Sequence[Step]) -> bool:
    return all(isinstance(step, Call) and step.arguments.get("days", 1) > 0 for step in steps)


def judge(steps: Sequence[Step], observations: Sequence[Observation]) -> Finding | None:
    question, document = _question(steps), observations[-1].returned
    content, lines = document["content"], document["lines"]
    if not isinstance(content, dict):
        message = 'The file must hold keys, each on a line such as `daily_refresh: "0 0 * * *"`.'
        return Finding(Verdict.FAIL, message, line=lines[()])
    if not question:
        return _wrong_keys(content, lines)
    key = question["key"]
    if key not in content:
        return Finding(Verdict.FAIL, f"The file lacks `{key}`.")
    fault = _wrong_expression(key, content[key]) or _wrong_time(question, content[key])
    return Finding(Verdict.FAIL, fault, line=lines[key,]) if fault else None


def timeline(steps: Sequence[Step], observations: Sequence[Observation]) -> Table:
    """The next few times on both sides, from the day on which they first differ."""
    question = _question(steps)
    content = observations[-1].returned["content"] if len(observations) == len(steps) else None
    expression = content.get(question.get("key")) if isinstance(content, dict) else None
    if _wrong_expression("", expression) or not (found := _mismatch(question, str(expression))):
        return Table((), ())
    window = found.at.date(), 4 * 366
    wanted = islice(_wanted(question["key"], *window), ROWS_SHOWN)
    fired = islice(cron.fire_times(cron.parse(str(expression)), *window), ROWS_SHOWN)
    rows = tuple(
        (cron.spelt(due, PUNE), *((cron.spelt(at, PUNE), cron.spelt(at)) if at else ("", "")))
        for due, at in zip_longest(wanted, fired)
    )
    return Table(("wanted, in Pune", "yours, in Pune", "yours, in UTC"), rows)


def _wanted(key: str, first: date, days: int) -> Iterator[datetime]:
    clock, weekdays = WANTED[key]
    for day in cron.days_from(first, days + 1):
        instant = datetime.combine(day, clock, PUNE).astimezone(UTC)
        if day.weekday() in weekdays and 0 <= (instant.date() - first).days < days:
            yield instant


def _mismatch(question: Mapping[str, Any], expression: str) -> cron.Mismatch | None:
    window = question["first"], question["days"]
    fired = cron.fire_times(cron.parse(expression), *window)
    return cron.first_mismatch(_wanted(question["key"], *window), fired)


def _wrong_keys(content: Mapping[str, Any], lines: Mapping[Any, int]) -> Finding | None:
    missing = [key for key in WANTED if key not in content]
    for key in content:
        if key not in WANTED:
            advice = "".join(
                f" Did you mean `{near}`?" for near in get_close_matches(key, missing, 1)
            )
            message = f"`{key:.60}` is not one of the four keys.{advice}"
            return Finding(Verdict.FAIL, message, line=lines[key,])
    return Finding(Verdict.FAIL, f"The file lacks `{missing[0]}`.") if missing else None


def _wrong_expression(key: str, expression: object) -> str | None:
    if not isinstance(expression, str):
        return f'`{key}` must be one cron string, such as "0 0 * * *".'
    try:
        cron.parse(expression)
    except cron.BadCron as error:
        return f"`{key}` {error}."
    return None


def _wrong_time(question: Mapping[str, Any], expression: str) -> str | None:
    if not (found := _mismatch(question, expression)):
        return None
    when = f"{cron.spelt(found.at, PUNE)} in Pune"
    if found.missed:
        return f"`{question['key']}` should fire on {when}, and does not."
    return f"`{question['key']}` fires on {when}, and should not."


def _question(steps: Sequence[Step]) -> Mapping[str, Any]:
    assert isinstance(steps[-1], Call)
    return steps[-1].arguments
