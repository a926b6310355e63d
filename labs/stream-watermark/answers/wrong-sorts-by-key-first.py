# Caught by: rows are sorted by start, then by key
def count_windows(batches, window, delay, mode):
    counts = {}
    watermark = 0
    results = []
    for batch in batches:
        changed = set()
        for event in batch:
            start = event["ts"] - event["ts"] % window
            if start + window <= watermark:
                continue
            group = (start, event["key"])
            counts[group] = counts.get(group, 0) + 1
            changed.add(group)

        if mode != "complete":
            for event in batch:
                watermark = max(watermark, event["ts"] - delay)
        closed = [(start, key) for start, key in counts if start + window <= watermark]

        due = {"append": closed, "update": changed, "complete": counts}[mode]
        results.append(
            [
                {"start": start, "end": start + window, "key": key, "count": counts[start, key]}
                for start, key in sorted(due, key=lambda group: group[::-1])
            ]
        )
        for group in closed:
            del counts[group]
    return results
