"""Writes the made-up arrival logs that the stream lessons measure with `lateness`.

`python data/arrivals/generate.py` gives the same files every time.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random


def samples() -> dict[str, str]:
    """The text of each file, by its name."""
    payments = _times("payments", 500, typical=20, longest=290, stragglers=(740, 1930, 5210))
    retries = _times("retries", 200, typical=75, longest=595)
    impressions = _times("impressions", 200, typical=12, longest=115)
    clicks = _times("clicks", 200, typical=35, longest=295)
    files = {
        "payments.csv": ["paid_at,arrived_at", *payments],
        "retries.csv": ["first_sent_at,last_sent_at", *retries],
        "adverts.csv": [
            "feed,happened_at,arrived_at",
            *(f"impressions,{line}" for line in impressions),
            *(f"clicks,{line}" for line in clicks),
        ],
    }
    return {path: "\n".join(lines) + "\n" for path, lines in files.items()}


def _times(
    seed: str, count: int, typical: int, longest: int, stragglers: tuple[int, ...] = ()
) -> Iterator[str]:
    """Pairs of times. The seconds between them are log-normal, and cut off at `longest`."""
    rng, delays = Random(seed), list(stragglers)
    while len(delays) < count:
        if (delay := round(typical * rng.lognormvariate(0, 1.3))) <= longest:
            delays.insert(rng.randint(0, len(delays)), delay)
    time = datetime(2026, 3, 2, 8)
    for delay in delays:
        time += timedelta(seconds=rng.randint(1, 120))
        yield f"{time},{time + timedelta(seconds=delay)}"


if __name__ == "__main__":
    for name, text in samples().items():
        (Path(__file__).parent / name).write_text(text, encoding="utf-8", newline="\n")
