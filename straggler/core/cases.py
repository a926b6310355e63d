"""A case: named steps, and what must be true after each one that runs the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from straggler.core.steps import Row, Step

Tables = Mapping[str, Sequence[Row]]


@dataclass(frozen=True)
class Returns:
    """The call returns this value."""

    value: Any


@dataclass(frozen=True)
class Raises:
    """The call raises this built-in exception, or a subclass of it."""

    exception: str


@dataclass(frozen=True)
class Holds:
    """The output tables hold these rows, by the names that `lab.yml` gives them.

    A run that is killed may leave `or_else` instead. With `may_fail`, the run's own failure is
    not held against the answer, and only the tables are judged.
    """

    tables: Tables
    or_else: Tables | None = None
    may_fail: bool = False


@dataclass(frozen=True)
class Judged:
    """Many results are right, so the lab's own `judge` decides."""


Expectation = Returns | Raises | Holds | Judged


@dataclass(frozen=True)
class Case:
    name: str
    steps: Sequence[Step]
    expectations: Sequence[Expectation]
    """One for each `Run` or `Call`, in order."""
