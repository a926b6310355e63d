"""Lengths of time, as straggler.yml spells them."""

import re
from datetime import timedelta

UNBOUNDED = timedelta.max
ZERO = timedelta(0)
SECOND = timedelta(seconds=1)
MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
LONGEST = 36_500 * DAY

_UNITS = {"weeks": 7 * DAY, "days": DAY, "hours": HOUR, "minutes": MINUTE, "seconds": SECOND}


def parse_duration(written: object) -> timedelta:
    text = str(written).strip().lower()
    if text == "unbounded":
        return UNBOUNDED
    if text == "0":
        return ZERO
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)\s*([a-z]+)", text)
    for name, unit in _UNITS.items():
        if found and name.startswith(found[2]) and float(found[1]) <= LONGEST / unit:
            return float(found[1]) * unit
    raise ValueError(f"`{written}` is not a length of time. Write 30m, 72h, 3d or unbounded")


def spell_duration(duration: timedelta) -> str:
    """In a form that `parse_duration` reads back."""
    if duration == UNBOUNDED:
        return "unbounded"
    if duration > 3 * DAY and not duration % DAY:
        return f"{duration // DAY}d"
    for letter, unit in (("h", HOUR), ("m", MINUTE)):
        if not duration % unit:
            return f"{duration // unit}{letter}"
    return f"{duration // SECOND}s"


def tell_duration(duration: timedelta) -> str:
    """For a reader: `2d 3h`."""
    parts = []
    for letter, unit in (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", SECOND)):
        amount, duration = divmod(duration, unit)
        if amount:
            parts.append(f"{amount}{letter}")
    return " ".join(parts) or "0s"
