"""Verdicts, and the results that carry them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Any

from straggler.core.errors import UNCHECKED_EXIT
from straggler.core.records import Observation
from straggler.core.steps import Step
from straggler.core.tables import Difference, Table


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"
    UNCHECKED = "unchecked"


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    """The first fault outranks a doubt, and a doubt outranks any number of passes."""
    seen = list(verdicts)
    for verdict in seen:
        if verdict in (Verdict.FAIL, Verdict.ERROR):
            return verdict
    return Verdict.PASS if set(seen) == {Verdict.PASS} else Verdict.UNCHECKED


def exit_code(verdicts: Iterable[Verdict]) -> int:
    return {Verdict.PASS: 0, Verdict.UNCHECKED: UNCHECKED_EXIT}.get(overall(verdicts), 1)


@dataclass(frozen=True)
class Finding:
    """Why a case did not pass."""

    verdict: Verdict
    summary: str
    place: int | None = None
    """The step at which it showed."""
    line: int | None = None
    differences: Mapping[str, Difference] = field(default_factory=dict)
    values: Sequence[tuple[str, Any]] = ()
    """Labelled values to show side by side."""


Position = int | date
"""A place in the source's order: a tick, a day or a time."""


@dataclass(frozen=True)
class SourceOrder:
    """Where a history's rows and runs lie along the source's own order."""

    label: str
    rows: Mapping[tuple[int, int], Position]
    """By a step's place, and the row's place in it."""
    windows: Mapping[int, tuple[Position | None, Position]]
    """By a run's place. None stands for the very beginning."""
    window_meaning: str = "the window that the run should read"


@dataclass(frozen=True)
class CaseResult:
    name: str
    finding: Finding | None = None
    steps: Sequence[Step] = ()
    remarks: Mapping[int, str] = field(default_factory=dict)
    """What to say beside a step, by its place."""
    printed: str = ""
    generated: bool = False
    real_runs: int = 0
    replayed_runs: int = 0
    observations: Sequence[Observation] = ()
    """Like the steps, these are kept for a failure only."""
    timeline: Table | None = None
    """The lab's own telling of the steps, a row to a moment, in place of the usual story."""
    order: SourceOrder | None = None

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict if self.finding else Verdict.PASS


@dataclass(frozen=True)
class LabResult:
    lab: str
    path: Path
    source: str
    """The answer as it was graded."""
    seed: int
    cases: Sequence[CaseResult]

    @property
    def verdict(self) -> Verdict:
        return overall(case.verdict for case in self.cases)

    @property
    def failures(self) -> list[CaseResult]:
        return [case for case in self.cases if case.verdict in (Verdict.FAIL, Verdict.ERROR)]
