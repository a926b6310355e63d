"""Whether GitHub would accept a workflow: the schema, and then what the schema cannot see."""

import re
from collections.abc import Iterator
from graphlib import CycleError
from typing import Any

from rules import workflow_expressions as expressions
from rules.shell_text import shown
from rules.workflow import Place, Workflow, steps_in
from rules.workflow_schema import schema_mistake
from rules.workflow_triggers import schedule_mistakes
from straggler.core.results import Finding

Mistakes = Iterator[tuple[Place, str]]

_WORKFLOW = {"github", "inputs", "vars"}
_JOB = _WORKFLOW | {"needs", "strategy", "matrix"}
_STEP = _JOB | {"env", "job", "runner", "steps", "secrets"}
# The contexts that an expression may read, by the key of the workflow or job that it is under.
_WORKFLOW_CONTEXTS = {
    "env": _WORKFLOW | {"secrets"},
    **dict.fromkeys(["concurrency", "run-name"], _WORKFLOW),
}
_JOB_CONTEXTS = {
    **dict.fromkeys(["if", "strategy"], _WORKFLOW | {"needs"}),
    **dict.fromkeys(["env", "secrets"], _JOB | {"secrets"}),
    **dict.fromkeys(["container", "services", "outputs", "environment", "steps"], _STEP),
    "defaults": _JOB | {"env"},
}
_ACTION = re.compile(r"[.$]/.*|docker://.+|[^/@\s]+/[^@\s]+@[^@\s]+")


def rejection(workflow: Workflow) -> Finding | None:
    """Raises LongExpression."""
    found = schema_mistake(workflow.content) or next(_mistakes(workflow), None)
    if not found:
        return None
    place, reason = found
    return workflow.fault(f"GitHub would reject this workflow: {reason}", *place)


def _mistakes(workflow: Workflow) -> Mistakes:
    yield from schedule_mistakes(workflow)
    yield from _needs_mistakes(workflow)
    yield from _queue_mistakes(workflow.content, ())
    for name, job in workflow.jobs.items():
        yield from _queue_mistakes(job, ("jobs", name))
        if "steps" not in job and "uses" not in job:
            yield ("jobs", name), f"the job `{name}` has no steps."
        yield from _step_mistakes(job, ("jobs", name))
    for place, text in _texts(workflow.content, ()):
        if reason := _expression_mistake(place, text):
            yield place, reason


def _needs_mistakes(workflow: Workflow) -> Mistakes:
    seen = set()
    for name in workflow.jobs:
        if name.lower() in seen:
            yield ("jobs", name), f"two jobs are called `{name}`, but for their letter case."
        seen.add(name.lower())
        for needed in workflow.needs(name):
            if needed not in workflow.jobs:
                yield ("jobs", name, "needs"), f"`{name}` needs `{needed}`, but no job has that id."
    try:
        workflow.job_order()
    except CycleError as error:
        circle = error.args[1][::-1]
        yield ("jobs", circle[0], "needs"), f"jobs wait in a circle: {' needs '.join(circle)}."


def _queue_mistakes(owner: Any, place: Place) -> Mistakes:
    given = owner.get("concurrency")
    if isinstance(given, dict) and (given.get("queue"), given.get("cancel-in-progress")) == (
        "max",
        True,
    ):
        reason = "`queue: max` cannot go with `cancel-in-progress: true`."
        yield (*place, "concurrency", "queue"), reason


def _step_mistakes(job: Any, job_place: Place) -> Mistakes:
    ids: set[str] = set()
    for place, step in steps_in(job, job_place):
        if "uses" in step and (not _ACTION.fullmatch(step["uses"]) or "${{" in step["uses"]):
            reason = f"`{shown(step['uses'])}` is not an action's name: write owner/name@version."
            yield (*place, "uses"), reason
        if "with" in step and "run" in step:
            yield (*place, "with"), "`with` goes with `uses`, and not with `run`."
        if step.get("run") == "":
            yield (*place, "run"), "`run` is empty."
        if "id" in step:
            if not re.fullmatch(r"[A-Za-z_][\w-]*", step["id"], re.ASCII):
                yield (*place, "id"), "a step's id has only letters, digits, - and _."
            if step["id"].lower() in ids:
                yield (*place, "id"), f"two steps of one job have the id `{step['id']}`."
            ids.add(step["id"].lower())


def _texts(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*place, key))


def _expression_mistake(place: Place, text: str) -> str | None:
    if place[0] in ("name", "on"):
        return None
    in_job = place[0] == "jobs"
    in_step = in_job and place[2] == "steps"
    is_condition = place[-1] == "if" and in_job
    is_condition &= len(place) == 3 or (in_step and isinstance(place[-2], int))
    try:
        parts = (expressions.condition if is_condition else expressions.template)(text)
    except expressions.BadExpression as error:
        return f"{error}."
    if in_job:
        allowed = _JOB_CONTEXTS.get(str(place[2]), _JOB) - ({"secrets"} if is_condition else set())
    else:
        allowed = _WORKFLOW_CONTEXTS.get(str(place[0]), set())
    for name in sorted(expressions.contexts_in(*parts) - allowed):
        if name in _STEP:
            return f"an expression cannot read `{name}` here."
        return f"`{name}` means nothing in an expression. Text there takes single quotes."
    for name in sorted(expressions.functions_in(*parts)):
        if name in expressions.STATUS_FUNCTIONS and not is_condition:
            return f"`{name}()` can be used only in an `if`."
        if name == "hashfiles" and not in_step:
            return "`hashFiles()` can be used only in a step."
    return None
