"""The learner's commands that grade nothing: `list`, `lesson`, `hint`, `solution` and `reset`."""

import contextlib
import sys

from rich.console import Console
from rich.text import Text

from straggler.cli.console import show, show_json
from straggler.cli.invocation import Invocation
from straggler.core.errors import BadInput
from straggler.course import progress
from straggler.course.catalog import Catalog
from straggler.course.workspace import Workspace
from straggler.report.grades import shown
from straggler.report.text import grid, paragraph

WIDEST_LESSON = 100
_STATUS_STYLES = {"new": "dim", "started": "yellow", "passed": "green"}


def list_labs(invocation: Invocation, as_json: bool) -> None:
    workspace = Workspace.at(invocation.home)
    entries = [
        {
            "id": lab.id,
            "track": lab.spec.track,
            "title": lab.spec.title,
            "extra": lab.spec.extra,
            "status": progress.status(workspace, lab),
        }
        for lab in Catalog(invocation.labs).all()
    ]
    if as_json:
        show_json(entries)
        return
    lines = grid(
        [
            Text(str(entry["status"]), _STATUS_STYLES[str(entry["status"])]),
            str(entry["id"]),
            f"{entry['title']} (needs {entry['extra']})" if entry["extra"] else str(entry["title"]),
        ]
        for entry in entries
    )
    for track in dict.fromkeys(str(entry["track"]) for entry in entries):
        in_track = [
            line for line, each in zip(lines, entries, strict=True) if each["track"] == track
        ]
        show(Text(track, "bold"), *in_track, "")
    if waiting := [entry["id"] for entry in entries if entry["status"] != "passed"]:
        show(f"Next: {invocation.program} lesson {waiting[0]}")


def lesson(invocation: Invocation, lab_id: str) -> None:
    lab = Catalog(invocation.labs).find(lab_id)
    text = lab.lesson.read_text(encoding="utf-8").replace("python verify.py", invocation.program)
    # The lesson says to edit the file, so it should be there. Reading needs no writable folder.
    with contextlib.suppress(BadInput):
        Workspace.at(invocation.home).add_starters([lab])
    if not sys.stdout.isatty():
        sys.stdout.write(text)
        return

    from rich.markdown import Markdown

    console = Console()
    console.print(Markdown(text, code_theme="ansi_dark"), width=min(console.width, WIDEST_LESSON))


def hint(invocation: Invocation, lab_id: str) -> None:
    lab = Catalog(invocation.labs).find(lab_id)
    hints = lab.spec.hints
    revealed = progress.take_hint(Workspace.at(invocation.home), lab)
    for number, text in enumerate(hints[:revealed], 1):
        show(Text(f"Hint {number} of {len(hints)}", "bold"), *paragraph(text), "")
    if revealed < len(hints):
        show(f"For another: {invocation.program} hint {lab.id}")
    else:
        show(f"That was the last. To see our answer: {invocation.program} solution {lab.id}")


def solution(invocation: Invocation, lab_id: str) -> None:
    lab = Catalog(invocation.labs).find(lab_id)
    text = lab.solution.read_text(encoding="utf-8")
    if not sys.stdout.isatty():
        sys.stdout.write(text)
        return

    from rich.syntax import Syntax

    language = "sql+jinja" if lab.suffix == ".sql" else Syntax.guess_lexer(lab.solution.name)
    show(Syntax(text, language, theme="ansi_dark").highlight(text.rstrip()))


def reset(invocation: Invocation, lab_id: str) -> None:
    lab = Catalog(invocation.labs).find(lab_id)
    workspace = Workspace.at(invocation.home)
    backup = workspace.reset(lab)
    show(f"{shown(workspace.answer(lab))} is the starter again.")
    if backup:
        show(f"Your answer is kept in {shown(backup)}")
