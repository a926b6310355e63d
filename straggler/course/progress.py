"""What the learner has done in each lab.

Each lab has a file of its own, so that two gradings at once cannot undo each other's record.
"""

import contextlib
import hashlib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from straggler.core.files import write_whole
from straggler.core.results import LabResult, Verdict
from straggler.course.answer import read_answer
from straggler.course.lab import Lab
from straggler.course.workspace import Workspace
from straggler.drivers.protocol import CutShort

Status = Literal["new", "started", "passed"]


class LabProgress(BaseModel):
    format: Literal[1] = 1
    passed: str | None = None
    """The fingerprint of the answer and cases that last passed."""
    hints_shown: int = 0


def status(workspace: Workspace, lab: Lab) -> Status:
    if not workspace.is_edited(lab):
        return "new"
    with contextlib.suppress(CutShort):
        if _load(workspace, lab).passed == _fingerprint(
            lab, read_answer(lab, workspace.answer(lab))
        ):
            return "passed"
    return "started"


def note_result(workspace: Workspace, lab: Lab, result: LabResult) -> None:
    if result.verdict != Verdict.UNCHECKED:
        progress = _load(workspace, lab)
        passed = result.verdict == Verdict.PASS
        progress.passed = _fingerprint(lab, result.source) if passed else None
        _save(workspace, lab, progress)


def take_hint(workspace: Workspace, lab: Lab) -> int:
    """Reveal one more hint, and return how many are now revealed."""
    progress = _load(workspace, lab)
    progress.hints_shown = min(progress.hints_shown + 1, len(lab.spec.hints))
    return progress.hints_shown if _save(workspace, lab, progress) else len(lab.spec.hints)


def _fingerprint(lab: Lab, source: str) -> str:
    cases = [(lab.folder / name).read_text(encoding="utf-8") for name in ("cases.yml", "oracle.py")]
    return hashlib.sha256("\0".join([source, *cases]).encode()).hexdigest()


def _path(workspace: Workspace, lab: Lab) -> Path:
    return workspace.exercises / ".progress" / f"{lab.id}.json"


def _load(workspace: Workspace, lab: Lab) -> LabProgress:
    """A record that cannot be read counts as none: grading the answer again restores it."""
    try:
        return LabProgress.model_validate_json(_path(workspace, lab).read_bytes())
    except (OSError, ValidationError):
        return LabProgress()


def _save(workspace: Workspace, lab: Lab, progress: LabProgress) -> bool:
    """A read-only folder costs the record, and not the verdict."""
    try:
        write_whole(_path(workspace, lab), progress.model_dump_json().encode())
    except OSError:
        return False
    return True
