from collections import Counter


def count_windows(batches, window, delay, mode):
    def watermark(read):
        times = [event["ts"] for batch in batches[:read] for event in batch]
        return max(times) - delay if times and mode != "complete" else 0

    def kept(number):
        limit = watermark(number)
        groups = [(event["ts"] // window + 1, event["key"]) for event in batches[number]]
        return [(index * window, key) for index, key in groups if index * window > limit]

    results = []
    for number in range(len(batches)):
        totals = Counter(group for each in range(number + 1) for group in kept(each))
        if mode == "append":
            before, after = watermark(number), watermark(number + 1)
            due = [group for group in totals if before < group[0] <= after]
        else:
            due = set(kept(number)) if mode == "update" else totals
        results.append(
            [
                {"key": key, "count": totals[end, key], "end": end, "start": end - window}
                for end, key in sorted(due)
            ]
        )
    return results
