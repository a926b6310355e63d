# Caught by: two versions of an id may share a tick
def inspect_example(rows, watermark, lookback, upper):
    if lookback < 0:
        raise ValueError(f"lookback {lookback} is negative")
    if upper < watermark:
        raise ValueError(f"upper {upper} is behind watermark {watermark}")

    lower = watermark - lookback
    highest = {}
    for row in {(row["id"], row["tick"]): row for row in rows}.values():
        if lower <= row["tick"] <= upper:
            key, version = row["id"], row["version"]
            highest[key] = max(version, highest.get(key, version))

    ids = sorted(highest)
    return {"window": [lower, upper], "ids": ids, "versions": [highest[key] for key in ids]}
