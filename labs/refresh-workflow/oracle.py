"""Cases for refresh-workflow. Each asks one question, which `rules/workflow*.py` answer.

A run is imagined with chosen exit statuses for the four commands. Nothing is ever executed.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from random import Random
from typing import Any

from rules import workflow_settings as settings
from rules.shell_trace import COMMANDS, TooInvolved
from rules.workflow import Workflow, cannot_tell
from rules.workflow_expressions import LongExpression
from rules.workflow_outcomes import printed_secret, traces_of, worst, wrong_run
from rules.workflow_schema import as_github_reads
from rules.workflow_triggers import other_trigger, wrong_time
from rules.workflow_validity import rejection
from straggler.core.cases import Expectation, Judged
from straggler.core.records import Observation
from straggler.core.results import Finding, Verdict
from straggler.core.steps import Call, Step
from straggler.core.tables import Table

EVENTS = {"schedule": "a scheduled run", "workflow_dispatch": "a manual run"}
STATUSES = [1, 1, 2, 2, 3, 75, 124, 127, 137, 255]
MOST_ROWS = 10
RULES: dict[str, Callable[[Workflow], Finding | None]] = {
    "accepted": lambda workflow: None,
    "triggers": other_trigger,
    "group": settings.wrong_group,
    "cancelling": settings.cancelled_load,
    "permissions": settings.wrong_permissions,
    "timeouts": settings.wrong_timeout,
    "secrets": printed_secret,
}


def generate(rng: Random, pool: Random) -> list[Step]:
    if rng.random() < 0.2:
        first = date(2026, 1, 1) + timedelta(rng.randrange(70 * 365))
        return [Call({"ask": "times", "first": first, "days": rng.choice([2, 31, 366])})]
    exits = {
        command: [rng.choice(STATUSES) for _ in range(rng.randint(1, 2))] + [0] * rng.randint(0, 1)
        for command in rng.sample(COMMANDS, rng.choice([1, 1, 1, 2, 3]))
    }
    return [Call({"ask": "run", "event": rng.choice(list(EVENTS)), "exits": exits})]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return [Judged() for _ in steps]


def allows(steps: Sequence[Step]) -> bool:
    return all(
        isinstance(step, Call)
        and step.arguments.get("days", 1) > 0
        and all(step.arguments.get("exits", {}).values())
        for step in steps
    )


def judge(steps: Sequence[Step], observations: Sequence[Observation]) -> Finding | None:
    workflow, question = _workflow(observations[-1]), _question(steps)
    try:
        return rejection(workflow) or _answer(workflow, question)
    except (TooInvolved, LongExpression):
        return cannot_tell("what so many branches, repeats or long expressions come to", None)


def timeline(steps: Sequence[Step], observations: Sequence[Observation]) -> Table:
    """The commands of the run that went wrong. Any other fault is told by its line alone."""
    question, nothing = _question(steps), Table((), ())
    if question["ask"] != "run" or len(observations) < len(steps):
        return nothing
    found, workflow = judge(steps, observations), _workflow(observations[-1])
    if not found or found.verdict != Verdict.FAIL or rejection(workflow):
        return nothing
    exits = question.get("exits", {})
    start = next(s for s in workflow.starts(question["event"]) if wrong_run(workflow, s, exits))
    trace = traces_of(workflow, start, exits)[0]
    rows = [
        (f"line {each.line}", each.command, f"fails ({each.status})" if each.status else "succeeds")
        for each in trace.attempts[:MOST_ROWS]
    ]
    ending = ("", "the run", "fails" if trace.failed_at else "succeeds")
    return Table(("", f"in {EVENTS[start.event]}", ""), (*rows, ending))


def _answer(workflow: Workflow, question: Mapping[str, Any]) -> Finding | None:
    if question["ask"] == "times":
        return wrong_time(workflow, question["first"], question["days"])
    if question["ask"] == "run":
        starts = workflow.starts(question["event"])
        return worst([wrong_run(workflow, start, question.get("exits", {})) for start in starts])
    return RULES[question["ask"]](workflow)


def _question(steps: Sequence[Step]) -> Mapping[str, Any]:
    assert isinstance(steps[-1], Call)
    return steps[-1].arguments


def _workflow(seen: Observation) -> Workflow:
    document = seen.returned
    return Workflow(as_github_reads(document["content"]), document["lines"], document["blocks"])
