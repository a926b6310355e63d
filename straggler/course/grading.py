"""Grades one answer: the declared cases, and then the generated ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from straggler.core.cases import Case
from straggler.core.errors import BadInput, explain_fault
from straggler.core.extras import lacking
from straggler.core.results import CaseResult, Finding, LabResult, Verdict
from straggler.course.answer import read_answer, spec_for
from straggler.course.declared import declared_cases
from straggler.course.lab import Lab
from straggler.course.oracle import Oracle
from straggler.course.trial import Trial, Tried
from straggler.drivers.pool import Pool, Seat
from straggler.drivers.protocol import CutShort

DEFAULT_SEED = 0
REAL_GENERATED_RUNS = 30
"""Generated cases go through dbt itself until they have made this many runs."""

NOT_RUN = Finding(Verdict.UNCHECKED, "Not run, since the answer could not finish an earlier case.")
NOT_INSTALLED = "what it needs is not installed"

Progress = Callable[[int, int], None]
"""Told how many cases are done, and how many there are."""


def grade(
    lab: Lab,
    path: Path,
    pool: Pool,
    *,
    seed: int = DEFAULT_SEED,
    only: str | None = None,
    progress: Progress = lambda done, total: None,
) -> LabResult:
    """`only` names the one declared case to run."""
    source = ""
    try:
        source = read_answer(lab, path)
        if wanted := lab.spec.extra and lacking(lab.spec.extra):
            finding = Finding(Verdict.UNCHECKED, f"This lab needs {wanted}")
            return LabResult(lab.id, path, source, seed, [CaseResult(NOT_INSTALLED, finding)])
        oracle = Oracle.load(lab)
        declared = [case for case in declared_cases(lab) if only in (None, case.name)]
        generated = [] if only else oracle.generated_cases(seed, lab.spec.generated)
        grading = _Grading(Trial(lab, oracle, spec_for(lab, source)), pool, progress)
        cases = grading.run(declared, generated)
    except CutShort as stop:
        finding = Finding(Verdict.ERROR, stop.problem.message)
        cases = [CaseResult("the answer must be readable", finding)]
    except BadInput:
        raise
    except Exception as error:
        finding = Finding(Verdict.UNCHECKED, explain_fault(error))
        cases = [CaseResult("it could not be graded", finding)]
    return LabResult(lab.id, path, source, seed, cases)


class _Grading:
    def __init__(self, trial: Trial, pool: Pool, progress: Progress) -> None:
        self._trial = trial
        self._pool = pool
        self._progress = progress
        self._finished: list[str] = []
        self._total = 0

    def run(self, declared: Sequence[Case], generated: Sequence[Case]) -> list[CaseResult]:
        self._total = len(declared) + len(generated)
        tried = self._pool.map(
            self._attempt,
            [(case, False) for case in declared],
            stop_at=lambda each: bool(each.record.cut_short),
            most_workers=self._trial.spec.most_workers,
        )
        results = [each.result for each in tried]
        results += [CaseResult(case.name, NOT_RUN) for case in declared[len(tried) :]]
        # A named case explains a fault better than a generated one, and the verdict is settled.
        if any(result.finding for result in results):
            return results
        return results + [replace(each, generated=True) for each in self._search(generated)]

    def _search(self, cases: Sequence[Case]) -> list[CaseResult]:
        runs_before = accumulate((len(case.expectations) for case in cases), initial=0)
        tried = self._pool.map(
            self._attempt,
            [
                (case, runs >= REAL_GENERATED_RUNS)
                for case, runs in zip(cases, runs_before, strict=False)
            ],
            stop_at=lambda each: bool(each.result.finding),
            most_workers=self._trial.spec.most_workers,
        )
        results = [each.result for each in tried]
        # Each try at shrinking a case that hangs would cost a whole time limit.
        if tried and results[-1].finding and not tried[-1].record.cut_short:
            results[-1:] = self._pool.map(self._trial.shrunk, results[-1:])
        return results

    def _attempt(self, seat: Seat, job: tuple[Case, bool]) -> Tried:
        case, replay = job
        tried = self._trial.attempt(seat, case, replay=replay)
        self._finished.append(case.name)
        self._progress(len(self._finished), self._total)
        return tried
