"""Grades a class's submissions. Nothing but the answers is read from a student's folder."""

import filecmp
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from straggler.core.errors import BadInput
from straggler.core.homes import EXERCISES
from straggler.core.results import CaseResult, Finding, LabResult, Verdict
from straggler.course.grading import Grader, Progress, grade_many
from straggler.course.lab import LANGUAGES, Lab
from straggler.course.workspace import is_starter
from straggler.drivers.pool import Pool

MISSING = "missing"


@dataclass(frozen=True)
class Mark:
    student: str
    lab: str
    worth: Decimal
    declared: int
    """How many declared cases the lab has."""
    result: LabResult | None
    """None when the student handed in no file."""

    @property
    def status(self) -> str:
        return self.result.verdict if self.result else MISSING

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict if self.result else Verdict.ERROR

    @property
    def points(self) -> Decimal | None:
        """None when we could not tell, which is neither a zero nor a pass."""
        scores = {Verdict.PASS: self.worth, Verdict.UNCHECKED: None}
        return scores.get(self.verdict, Decimal(0))

    @property
    def declared_passed(self) -> int:
        cases = self.result.cases if self.result else ()
        return sum(case.verdict == Verdict.PASS and not case.generated for case in cases)


@dataclass(frozen=True)
class _Refusal:
    """Why no file was graded, though the student handed something in."""

    path: Path
    finding: Finding


Submissions = Mapping[tuple[str, str], Path | _Refusal | None]
"""By student and lab."""


def total(marks: Sequence[Mark]) -> Decimal | None:
    points = [mark.points for mark in marks if mark.points is not None]
    return sum(points, Decimal(0)) if len(points) == len(marks) else None


def collect(folders: Sequence[Path], labs: Sequence[Lab]) -> Submissions:
    students = [Path(os.path.normpath(folder.absolute())).name for folder in folders]
    namesakes = Counter(map(str.casefold, students))
    for folder, student in zip(folders, students, strict=True):
        if not folder.is_dir():
            raise BadInput(f"{folder} is not a folder. Give one folder for each student.")
        if namesakes[student.casefold()] > 1:
            raise BadInput(
                f"Two folders are named {student}. Give each student's a name of its own."
            )
    found = {
        (student, lab.id): _answer_in(folder, lab)
        for folder, student in zip(folders, students, strict=True)
        for lab in labs
    }
    if not any(found.values()):
        for folder in folders:
            inner = [each for each in folder.glob("*") if each.is_dir()]
            if sum(any(_answer_in(each, lab) for lab in labs) for each in inner) > 1:
                raise BadInput(f"{folder} holds several submissions. Name each: {folder / '*'}")
    return found


def grade_class(
    submissions: Submissions,
    labs: Sequence[Lab],
    worth: Mapping[str, Decimal],
    seed: int,
    pool: Pool,
    progress: Progress,
) -> list[Mark]:
    graders = {lab.id: Grader(lab, seed) for lab in labs}
    declared = {name: len(grader.declared) for name, grader in graders.items()}
    files = {key: each for key, each in submissions.items() if isinstance(each, Path)}
    answers = [(graders[lab], path) for (_, lab), path in files.items()]
    results = dict(zip(files, grade_many(answers, pool, progress), strict=True))
    for (student, lab), each in submissions.items():
        if isinstance(each, _Refusal):
            case = CaseResult("the answer must be one file of the submission", each.finding)
            results[student, lab] = LabResult(lab, each.path, "", seed, [case])
    return [
        Mark(student, lab, worth[lab], declared[lab], results.get((student, lab)))
        for student, lab in submissions
    ]


def _answer_in(folder: Path, lab: Lab) -> Path | _Refusal | None:
    """It may lie in the folder or in its `exercises`, and be named as people type names."""
    try:
        places = [each for each in folder.iterdir() if each.name.lower() == EXERCISES]
        paths = [
            path
            for place in [*filter(Path.is_dir, places), folder]
            for path in sorted(place.iterdir())
            if path.stem.lower().replace("_", "-") == lab.id.lower().replace("_", "-")
            and LANGUAGES.get(path.suffix.lower()) == LANGUAGES[lab.suffix]
        ]
    except OSError as error:
        reason = f"Cannot read {error.filename}: {error.strerror}."
        return _Refusal(folder, Finding(Verdict.UNCHECKED, reason))
    for path in paths:
        # A link could name our solution, or show the student one of the teacher's files.
        if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
            reason = f"{path.name} is not a plain file inside the submission."
            return _Refusal(path, Finding(Verdict.ERROR, reason))
        if not os.access(path, os.R_OK):
            return _Refusal(path, Finding(Verdict.UNCHECKED, f"Cannot read {path}."))
    edited = [path for path in paths if not is_starter(lab, path)] or paths[:1]
    if any(not filecmp.cmp(edited[0], other, shallow=False) for other in edited[1:]):
        names = " and ".join(str(path.relative_to(folder)) for path in edited)
        reason = f"{names} differ. Remove the one that should not be graded."
        return _Refusal(edited[0], Finding(Verdict.UNCHECKED, reason))
    return edited[0] if edited else None
