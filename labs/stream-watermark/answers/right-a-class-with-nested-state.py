from collections import defaultdict


class Query:
    def __init__(self, window, delay, mode):
        self.window, self.delay, self.mode = window, delay, mode
        self.newest = None
        self.open = defaultdict(lambda: defaultdict(int))

    def is_closed(self, start):
        if self.mode == "complete" or self.newest is None:
            return False
        return self.newest >= start + self.window + self.delay

    def feed(self, batch):
        arrived = [(event["ts"] // self.window * self.window, event["key"]) for event in batch]
        arrived = [group for group in arrived if not self.is_closed(group[0])]
        for start, key in arrived:
            self.open[start][key] += 1
        if batch:
            self.newest = max(self.newest or 0, *(event["ts"] for event in batch))
        for start in sorted(self.open):
            closed = self.is_closed(start)
            counts = self.open.pop(start) if closed else self.open[start]
            for key, count in sorted(counts.items()):
                if {"append": closed, "update": (start, key) in arrived}.get(self.mode, True):
                    yield {"start": start, "end": start + self.window, "key": key, "count": count}


def count_windows(batches, window, delay, mode):
    query = Query(window, delay, mode)
    return [list(query.feed(batch)) for batch in batches]
