"""Versioned rows, of which the highest version that has been read must be kept."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from random import Random

from straggler.core.cases import Expectation, Holds
from straggler.core.steps import Deliver, Replace, Row, Run, Step, input_rows

IDS = ["a", "b", "c", "A", "a ", " a", "a1", "1", "01", "o'k", "", "_", "%"]
VERSIONS = [0, 1, 2, 3, 9, 10, 11, 100, 40_000, 2_000_000_000]
CENTS = [None, None, 0, 1, -1, 1010, 1010, -2575, 10**18 - 1, -12345678901234567]
LARGE = 300


class Changes:
    """One case's source. It mostly has few ids, so that their versions meet."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._large = rng.random() < 0.05
        many = [f"m{n}" for n in range(LARGE)]
        self._ids = many if self._large else rng.sample(IDS, rng.randint(1, 4))
        self._versions = VERSIONS[: rng.choice([4, 7, len(VERSIONS)])]
        self._written: dict[tuple[str, int], Row] = {}

    def delivery(self, row: Callable[[str, int, Decimal | None], Row]) -> list[Row]:
        """`row` makes one from an id, a version and an amount. A repeat is an exact copy."""
        rng, rows = self._rng, []
        for _ in range(LARGE if self._large else rng.randint(0, 7)):
            key, version = rng.choice(self._ids), rng.choice(self._versions)
            cents = rng.choice(CENTS)
            amount = None if cents is None else Decimal(cents).scaleb(-2)
            rows.append(self._written.setdefault((key, version), row(key, version, amount)))
        return rows

    def around(self, own: range, windows: Sequence[range]) -> list[Row]:
        """A delivery with ticks in and just beside windows, mostly the coming run's own."""
        rng = self._rng

        def row(key: str, version: int, amount: Decimal | None) -> Row:
            ticks = own if rng.random() < 0.7 else rng.choice(windows)
            edge = rng.choice([ticks[0] - 1, ticks[0], ticks[-1], ticks[-1] + 1])
            tick = edge if rng.random() < 0.5 else rng.choice(ticks)
            return {"id": key, "version": version, "tick": tick, "amount": amount}

        return self.delivery(row)


def lookback_window(setting: Mapping[str, int]) -> range:
    return range(setting["watermark"] - setting["lookback"], setting["upper"] + 1)


def has_sound_bounds(setting: Mapping[str, int]) -> bool:
    return setting["lookback"] >= 0 and setting["upper"] >= setting["watermark"]


def highest_read(
    steps: Sequence[Step], source: str, reads: Callable[[Run, Row], bool]
) -> list[Expectation]:
    """Results come from a list of every row that a run has read."""
    read: list[Row] = []
    expectations: list[Expectation] = []
    for place, step in enumerate(steps):
        if isinstance(step, Run):
            read += [row for row in input_rows(steps[:place], source) or [] if reads(step, row)]
            highest = {row["id"]: row for row in sorted(read, key=lambda row: row["version"])}
            expectations.append(Holds({"model": list(highest.values())}))
    return expectations


def has_sound_versions(steps: Sequence[Step]) -> bool:
    """None is negative, and an id's version always comes with the same values."""
    written: dict[tuple[str, int], Row] = {}
    return all(
        row["version"] >= 0 and written.setdefault((row["id"], row["version"]), row) == row
        for step in steps
        if isinstance(step, Deliver | Replace)
        for row in step.rows
    )
