# Task: return the rows that Spark emits after each batch, in each output mode.
# This draft drops the wrong events, and knows only update mode.
#
# Read:  python verify.py lesson stream-watermark
# Grade: python verify.py --practice stream-watermark


def count_windows(batches, window, delay, mode):
    counts = {}
    watermark = 0
    results = []
    for batch in batches:
        changed = set()
        for event in batch:
            if event["ts"] < watermark:
                continue
            group = (event["ts"] // window * window, event["key"])
            counts[group] = counts.get(group, 0) + 1
            changed.add(group)
        for event in batch:
            watermark = max(watermark, event["ts"] - delay)
        results.append(
            [
                {"start": start, "end": start + window, "key": key, "count": counts[start, key]}
                for start, key in sorted(changed)
            ]
        )
    return results
