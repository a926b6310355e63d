# Task: add "versions" to the result. For each of the ids, in the same order,
# it holds the highest version among that id's rows in the window.
#
# Read:  python verify.py lesson etl-late
# Grade: python verify.py --practice etl-late


def inspect_example(rows, watermark, lookback, upper):
    if lookback < 0:
        raise ValueError(f"lookback {lookback} is negative")
    if upper < watermark:
        raise ValueError(f"upper {upper} is behind watermark {watermark}")

    lower = watermark - lookback
    in_window = [row for row in rows if lower <= row["tick"] <= upper]
    ids = sorted({row["id"] for row in in_window})
    return {"window": [lower, upper], "ids": ids}
