from collections import OrderedDict
from itertools import groupby
from operator import itemgetter


def combine(segments):
    rows = sorted(set(map(itemgetter("hour", "job", "part", "cents", "closed_by"), segments)))
    print(len(segments) - len(rows), "repeats")
    files = OrderedDict((f"{hour}/{job}/{part}", cents) for hour, job, part, cents, _ in rows)
    hours = []
    for hour, of_hour in groupby(rows, itemgetter(0)):
        jobs = [list(parts) for _, parts in groupby(of_hour, itemgetter(1))]
        endings = {parts[-1][4] for parts in jobs}
        unbroken = all(row[2] == place for parts in jobs for place, row in enumerate(parts))
        hours.append(
            {
                "hour": hour,
                "cents": sum(row[3] for parts in jobs for row in parts),
                "complete": unbroken and "watermark" in endings and None not in endings,
            }
        )
    return {"files": files, "hours": hours}
