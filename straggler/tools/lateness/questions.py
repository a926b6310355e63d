"""Reads the lookbacks and shares that a user asks about."""

import re
from datetime import timedelta
from fractions import Fraction

from straggler.core.durations import NUMBER, read_duration
from straggler.core.errors import BadInput

LONGEST = timedelta(days=4_000_000)


def read_lookback(text: str) -> timedelta:
    """A bare number is days, as it is in the dbt package."""
    written = f"{text}d" if re.fullmatch(NUMBER, text.strip()) else text
    if (lookback := read_duration(written, LONGEST)) is not None:
        return lookback
    raise BadInput(
        f"--lookback is {text!r}. Give a length of time that is not negative, "
        "as in 3d, 72h, 90m or 1d12h."
    )


def read_share(text: str) -> Fraction:
    """As in 99.9% or 0.999. A bare number above 1 can only be a percentage."""
    if written := re.fullmatch(rf"({NUMBER}|\.[0-9]{{1,12}}) ?(%?)", text.strip()):
        share = Fraction(written[1])
        if written[2] or share > 1:
            share /= 100
        if 0 < share <= 1:
            return share
    raise BadInput(f"--share is {text!r}. Give a share above 0% and up to 100%, as in 99% or 0.99.")
