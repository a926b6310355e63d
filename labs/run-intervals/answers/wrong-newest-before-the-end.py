# Caught by: catchup off makes nothing once the end has passed
from datetime import UTC, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from cronsim import CronSim


def ticks(cron, zone, start):
    """The schedule's times in UTC, from `start` (which may be one) for ever."""
    just_before = (start - timedelta(seconds=1)).astimezone(ZoneInfo(zone))
    return (tick.astimezone(UTC) for tick in CronSim(cron, just_before))


def due_runs(timetable, cron, zone, start, end, catchup, last, now):
    runs = []
    for tick, following in pairwise(ticks(cron, zone, start)):
        run_after = following if timetable == "interval" else tick
        if run_after > now or (end and tick > end):
            break
        runs.append({"logical_date": tick, "run_after": run_after})
    if not catchup:
        runs = runs[-1:]
    return [
        run
        for run in runs
        if (end is None or run["logical_date"] <= end)
        and (last is None or run["logical_date"] > last)
    ]
