"""All that can be said of a schedule without Airflow."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from straggler.core.errors import BadInput
from straggler.tools.schedule.conversion import Conversion, convert
from straggler.tools.schedule.differences import Note, notes_on
from straggler.tools.schedule.instants import Span, matching
from straggler.tools.schedule.request import Schedule


@dataclass(frozen=True)
class Outlook:
    schedule: Schedule
    now: datetime
    fire_times: Sequence[datetime]
    utc: Conversion
    notes: Sequence[Note]


def look_ahead(schedule: Schedule, now: datetime, count: int) -> Outlook:
    fire_times = list(islice(schedule.after(now), count))
    if not fire_times:
        has_days = any(matching(schedule.parsed(), Span(now.date()).days()))
        why = (
            f"the clocks of {schedule.zone.key} skip its hour on each of its days"
            if has_days
            else "no date fits its day-of-month, month and day-of-week fields together"
        )
        raise BadInput(f"The cron expression {schedule.expression!r} never fires: {why}.")
    return Outlook(schedule, now, fire_times, convert(schedule, now), notes_on(schedule, now))
