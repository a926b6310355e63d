# Caught by: the newest event sets the watermark, wherever it is in the batch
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
            for event in batch[-1:]:
                watermark = max(watermark, event["ts"] - delay)
        closed = [(start, key) for start, key in counts if start + window <= watermark]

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
