"""The steps that a case is made of. They are plain data, and a driver performs them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Deliver:
    """Add rows to an input."""

    input: str
    rows: Sequence[Row]


@dataclass(frozen=True)
class Replace:
    """Make an input hold exactly these rows. It comes back if it was gone."""

    input: str
    rows: Sequence[Row]


@dataclass(frozen=True)
class Drop:
    """Take an input away altogether, as when a source cannot be reached."""

    input: str


@dataclass(frozen=True)
class SetClock:
    """Set the time, in UTC, that later runs see in SQL and in Jinja."""

    at: datetime


@dataclass(frozen=True)
class Run:
    """Run the model or program once, with these vars or arguments.

    `kill_before` counts a program's SQL statements from 1. "each" stands for one case per
    statement, and is spelt out by the grader before a driver sees it.
    """

    vars: Mapping[str, Any] = field(default_factory=dict)
    full_refresh: bool = False
    kill_before: int | Literal["each"] | None = None


@dataclass(frozen=True)
class Call:
    """Call the function once."""

    arguments: Mapping[str, Any]


InputChange = Deliver | Replace | Drop
Action = Run | Call
Step = InputChange | SetClock | Action


def actions(steps: Sequence[Step]) -> list[tuple[int, Action]]:
    """The steps that run the answer, with their places. Each one yields an observation."""
    return [(place, step) for place, step in enumerate(steps) if isinstance(step, Action)]


def input_rows(steps: Sequence[Step], name: str) -> list[Row] | None:
    """What an input holds after these steps, or None when it is gone."""
    rows: list[Row] | None = []
    for step in steps:
        if not isinstance(step, InputChange) or step.input != name:
            continue
        match step:
            case Deliver():
                rows = [*(rows or []), *step.rows]
            case Replace():
                rows = list(step.rows)
            case Drop():
                rows = None
    return rows
