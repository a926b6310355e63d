from collections import Counter, defaultdict


def combine(segments):
    files, totals, ended = {}, Counter(), set()
    seen, promised = defaultdict(Counter), defaultdict(dict)
    for s in segments:
        name = "/".join(str(s[key]) for key in ("hour", "job", "part"))
        if name in files:
            continue
        files[name] = s["cents"]
        totals[s["hour"]] += s["cents"]
        seen[s["hour"]][s["job"]] += 1
        if s["closed_by"]:
            promised[s["hour"]][s["job"]] = s["part"] + 1
        if s["closed_by"] == "watermark":
            ended.add(s["hour"])
    hours = [
        {"complete": h in ended and dict(seen[h]) == promised[h], "cents": totals[h], "hour": h}
        for h in sorted(totals)
    ]
    return {"hours": hours, "files": files}
