"""The commands that grade: `--practice`, `audit`, and the bare check of our own solutions."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from straggler.cli.console import note, progress_bar, show, show_json
from straggler.cli.invocation import Invocation
from straggler.core.results import LabResult, Verdict, exit_code
from straggler.course import progress
from straggler.course.audit import audit
from straggler.course.catalog import Catalog
from straggler.course.grading import grade
from straggler.course.lab import Lab
from straggler.course.workspace import Workspace
from straggler.drivers.pool import Pool
from straggler.report.grades import result_json, result_line, result_lines, shown
from straggler.report.text import counted, marked


def practise(
    invocation: Invocation, lab_id: str, file: Path | None, seed: int, as_json: bool
) -> int:
    catalog = Catalog(invocation.labs)
    lab = catalog.find(lab_id)
    workspace = Workspace.at(invocation.home)
    if not file and workspace.add_starters([lab]):
        workspace.add_starters(catalog.all())
        note(f"{shown(workspace.answer(lab))} was missing, so the starter is there now.", "")
    with Pool() as pool, progress_bar(lab.id) as advance:
        result = grade(lab, file or workspace.answer(lab), pool, seed=seed, progress=advance)
    if result.path.resolve() == workspace.answer(lab).resolve():
        progress.note_result(workspace, lab, result)

    if as_json:
        show_json(result_json(result))
    else:
        show(*result_lines(result, invocation.program))
        if result.verdict == Verdict.PASS and not file:
            show("", f"Compare with ours: {invocation.program} solution {lab.id}")
            _suggest_next(invocation, workspace, catalog.all())
    return exit_code([result.verdict])


def practise_all(invocation: Invocation, seed: int, as_json: bool) -> int:
    labs = Catalog(invocation.labs).all()
    workspace = Workspace.at(invocation.home)
    workspace.add_starters(labs)
    results = _grade_each(labs, workspace.answer, Pool(), seed, as_json)
    for lab, result in zip(labs, results, strict=True):
        progress.note_result(workspace, lab, result)
    if not as_json:
        unfinished = [result.lab for result in results if result.verdict != Verdict.PASS]
        show("", f"{len(results) - len(unfinished)} of {len(results)} exercises pass.")
        if unfinished:
            show(f"For the details of one: {invocation.program} --practice {unfinished[0]}")
    return exit_code(result.verdict for result in results)


def check_solutions(invocation: Invocation, seed: int, as_json: bool, everything: bool) -> int:
    labs = Catalog(invocation.labs).all()
    workspace = Workspace.at(invocation.home)
    workspace.add_starters(labs)
    say = note if as_json else show
    say("Checking the lab itself. These are our solutions, not your work.", "")
    chosen = [lab for lab in labs if everything or not lab.spec.extra]
    results = _grade_each(chosen, lambda lab: lab.solution, Pool(trusted=True), seed, as_json)

    if broken := [result for result in results if result.verdict != Verdict.PASS]:
        say("", *result_lines(broken[0], invocation.program)[:-1])
        say("Our own solution should pass, so the installation is at fault. Install it again.")
    elif not as_json:
        show("", f"The lab works. Your exercises are in {shown(workspace.exercises)}.")
        _suggest_next(invocation, workspace, labs)
    return exit_code(result.verdict for result in results)


def audit_labs(invocation: Invocation, lab_ids: Sequence[str], seed: int, as_json: bool) -> int:
    catalog = Catalog(invocation.labs)
    labs = [catalog.find(lab_id) for lab_id in lab_ids] or catalog.all()
    say = note if as_json else show
    lines = []
    with Pool(trusted=True) as pool:
        for lab in labs:
            for line in audit(lab, pool, seed):
                lines.append(line)
                say(marked(line.verdict, f"{line.lab}: {line.subject} {line.message}"))
    held = sum(line.verdict == Verdict.PASS for line in lines)
    say("", f"{held} of {len(lines)} checks hold in {counted(len(labs), 'lab')}.")
    if as_json:
        show_json([asdict(line) for line in lines])
    return exit_code(line.verdict for line in lines)


def _grade_each(
    labs: Sequence[Lab], answer: Callable[[Lab], Path], pool: Pool, seed: int, as_json: bool
) -> list[LabResult]:
    results = []
    with pool:
        for number, lab in enumerate(labs, 1):
            with progress_bar(f"{lab.id} (lab {number} of {len(labs)})") as advance:
                results.append(grade(lab, answer(lab), pool, seed=seed, progress=advance))
            (note if as_json else show)(result_line(results[-1]))
    if as_json:
        show_json([result_json(result) for result in results])
    return results


def _suggest_next(invocation: Invocation, workspace: Workspace, labs: Sequence[Lab]) -> None:
    lab = next((lab for lab in labs if progress.status(workspace, lab) != "passed"), None)
    if not lab:
        show("You have passed every lab.")
        return
    workspace.add_starters([lab])
    show(
        "",
        f"Next: {lab.spec.title}",
        f"  1. Read   {invocation.program} lesson {lab.id}",
        f"  2. Edit   {shown(workspace.answer(lab))}",
        f"  3. Grade  {invocation.program} --practice {lab.id}",
    )
