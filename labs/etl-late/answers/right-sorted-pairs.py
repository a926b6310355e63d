def inspect_example(rows, watermark, lookback, upper):
    if lookback < 0 or upper < watermark:
        raise ValueError("bad bounds")
    ticks = range(watermark - lookback, upper + 1)
    # In a dict the last pair for a key wins, and sorting puts the highest version last.
    latest = dict(sorted((row["id"], row["version"]) for row in rows if row["tick"] in ticks))
    return {"versions": [*latest.values()], "ids": [*latest], "window": [ticks.start, upper]}
