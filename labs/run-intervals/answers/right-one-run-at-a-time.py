from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim


def due_runs(timetable, cron, zone, start, end, catchup, last, now):
    def after(moment):
        return next(CronSim(cron, moment.astimezone(ZoneInfo(zone)))).astimezone(UTC)

    def fires(label):
        return label if timetable == "trigger" else after(label)

    label = after(last or start - timedelta(microseconds=1))
    while not catchup and fires(after(label)) <= now:
        label = after(label)
    runs = []
    while fires(label) <= now and label <= (end or now):
        runs.append({"logical_date": label, "run_after": fires(label)})
        label = after(label)
    return runs
