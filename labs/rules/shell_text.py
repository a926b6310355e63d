"""Text that is only partly known.

A private-use character stands for each unknown stretch, so it travels wherever the text does:
through variables, pipes and files.
"""

import re

UNKNOWN = "\ue000"
SECRET = "\ue001"
"""A secret's value, which is taken not to be empty."""
PERHAPS_SECRET = "\ue002"
"""What is left of a secret after a filter that may or may not have removed it."""

_MARKS = re.compile(f"[{UNKNOWN}{SECRET}{PERHAPS_SECRET}]+")


def is_vague(text: str) -> bool:
    return bool(_MARKS.search(text))


def derived(text: str) -> str:
    """Stands for something made from the text, that gives away what the text would."""
    return next((mark for mark in (SECRET, PERHAPS_SECRET) if mark in text), UNKNOWN)


def is_empty(text: str) -> bool | None:
    return False if text.strip(UNKNOWN + PERHAPS_SECRET) else (None if text else True)


def are_equal(left: str, right: str) -> bool | None:
    """None when it depends on what is not known."""
    if not left or not right:
        return is_empty(left + right)
    if not is_vague(left + right):
        return left == right
    for vague, exact in ((left, right), (right, left)):
        if not is_vague(exact):
            first, *middle, last = _MARKS.split(vague)
            fits = exact.startswith(first) and exact[len(first) :].endswith(last)
            return None if fits and all(piece in exact for piece in middle) else False
    return None


def shown(text: str, length: int = 60) -> str:
    text = " ".join(_MARKS.sub("…", text).split())
    return text if len(text) <= length else text[: length - 1] + "…"
