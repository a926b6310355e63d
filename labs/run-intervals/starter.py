# Task: list the runs that a scheduler would create now. `ticks` is finished.
# `due_runs` thinks as cron does: every tick is a run, there and then.
#
# Read:  python verify.py lesson run-intervals
# Grade: python verify.py --practice run-intervals
from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim


def ticks(cron, zone, start):
    """The schedule's times in UTC, from `start` (which may be one) for ever."""
    just_before = (start - timedelta(seconds=1)).astimezone(ZoneInfo(zone))
    return (tick.astimezone(UTC) for tick in CronSim(cron, just_before))


def due_runs(timetable, cron, zone, start, end, catchup, last, now):
    runs = []
    for tick in ticks(cron, zone, start):
        if tick > now:
            break
        runs.append({"logical_date": tick, "run_after": tick})
    return runs
