"""Reads the lookbacks and shares that a user asks about."""

import re
from datetime import timedelta
from fractions import Fraction

from straggler.core.errors import BadInput

UNITS = {
    "w": timedelta(weeks=1),
    "d": timedelta(days=1),
    "h": timedelta(hours=1),
    "m": timedelta(minutes=1),
    "s": timedelta(seconds=1),
}
LONGEST = timedelta(days=4_000_000)

_NUMBER = r"[0-9]{1,12}(?:\.[0-9]{1,12})?"
_PART = re.compile(
    rf"({_NUMBER}) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?) ?"
)


def read_lookback(text: str) -> timedelta:
    """As in 3d, 72h or 1d 12h. A bare number is days, as it is in the dbt package."""
    written = text.strip()
    if re.fullmatch(_NUMBER, written):
        written += "d"
    # 3M could be months, so only the other units may be capitals.
    written = re.sub("[^M]", lambda letter: letter[0].lower(), written)
    if written and not _PART.sub("", written):
        tick = timedelta.resolution
        ticks = sum(Fraction(n) * (UNITS[unit[0]] // tick) for n, unit in _PART.findall(written))
        if ticks <= LONGEST // tick:
            return int(ticks) * tick
    raise BadInput(
        f"--lookback is {text!r}. Give a length of time that is not negative, "
        "as in 3d, 72h, 90m or 1d12h."
    )


def read_share(text: str) -> Fraction:
    """As in 99.9% or 0.999. A bare number above 1 can only be a percentage."""
    if written := re.fullmatch(rf"({_NUMBER}|\.[0-9]{{1,12}}) ?(%?)", text.strip()):
        share = Fraction(written[1])
        if written[2] or share > 1:
            share /= 100
        if 0 < share <= 1:
            return share
    raise BadInput(f"--share is {text!r}. Give a share above 0% and up to 100%, as in 99% or 0.99.")
