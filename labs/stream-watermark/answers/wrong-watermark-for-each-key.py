# Caught by: one watermark serves every key
def count_windows(batches, window, delay, mode):
    counts = {}
    marks = {}
    results = []
    for batch in batches:
        changed = set()
        for event in batch:
            start = event["ts"] - event["ts"] % window
            if start + window <= marks.get(event["key"], 0):
                continue
            group = (start, event["key"])
            counts[group] = counts.get(group, 0) + 1
            changed.add(group)

        if mode != "complete":
            for event in batch:
                marks[event["key"]] = max(marks.get(event["key"], 0), event["ts"] - delay)
        closed = [(start, key) for start, key in counts if start + window <= marks.get(key, 0)]

        due = {"append": closed, "update": changed, "complete": counts}[mode]
        results.append(
            [
                {"start": start, "end": start + window, "key": key, "count": counts[start, key]}
                for start, key in sorted(due)
            ]
        )
        for group in closed:
            del counts[group]
    return results
