"""Cases spell times as text, which a report can show. The answer gets and gives datetimes."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

PARAMETERS = ("timetable", "cron", "zone", "start", "end", "catchup", "last", "now")
TIMES = ("start", "end", "last", "now")


def call(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:
    times = {
        name: datetime.fromisoformat(arguments[name]).replace(tzinfo=UTC)
        for name in TIMES
        if arguments[name]
    }
    runs = function(*(times.get(name, arguments[name]) for name in PARAMETERS))
    if not isinstance(runs, list):
        return runs
    return [
        {key: _spelt(value) for key, value in run.items()} if isinstance(run, dict) else run
        for run in runs
    ]


def _spelt(value: object) -> str:
    if not isinstance(value, datetime):
        return f"not a datetime: {value!r}"
    if value.utcoffset() is None:
        return f"{value} with no zone"
    return str(value.astimezone(UTC).replace(tzinfo=None)).removesuffix(":00")
