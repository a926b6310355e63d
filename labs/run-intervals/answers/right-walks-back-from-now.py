from datetime import timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim


def due_runs(timetable, cron, zone, start, end, catchup, last, now):
    just_after = (now + timedelta(seconds=1)).astimezone(ZoneInfo(zone))
    past = CronSim(cron, just_after, reverse=True)
    runs, fires = [], next(past)
    while True:
        before = next(past)
        label = fires if timetable == "trigger" else before
        if label < start or label == last:
            return runs
        if not end or label <= end:
            runs.insert(0, {"run_after": fires, "logical_date": label})
        if not catchup:
            return runs
        fires = before
