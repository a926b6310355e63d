"""Imagines a whole run: which jobs start, in what order, and how each ends."""

from dataclasses import dataclass, field, replace
from typing import Any

from rules.shell_text import SECRET, UNKNOWN, shown
from rules.shell_trace import Remark, Trace
from rules.workflow import Start, Workflow, legs_of
from rules.workflow_steps import Runner, is_started, note_skipped
from rules.workflow_values import Open, Scope


@dataclass
class _Ended:
    result: str = "skipped"
    outputs: dict[str, Any] = field(default_factory=dict)
    finished: set[int] = field(default_factory=set)
    results_so_far: set[str] = field(default_factory=set)
    """Its own, and those of every job that it waited for, however indirectly."""


def follow(workflow: Workflow, start: Start, trace: Trace, any_condition: bool = False) -> None:
    """Fills in the trace. With `any_condition`, every job and step that could run does."""
    ended: dict[str, _Ended] = {}
    for name in workflow.job_order():
        trace.spend()
        needed = {each: ended[each] for each in workflow.needs(name)}
        before = {result for each in needed.values() for result in each.results_so_far}
        needs = {key: {"result": job.result, "outputs": job.outputs} for key, job in needed.items()}
        scope = replace(
            workflow.scope(trace, start).adding(needs=needs),
            statuses={
                "success": before <= {"success"},
                "failure": "failure" in before,
                "cancelled": False,
            },
        )
        job = ended[name] = _Ended()
        job.finished.update(*(each.finished for each in needed.values()))
        trace.job, trace.line = name, workflow.line("jobs", name, "if")
        if is_started(scope, workflow.jobs[name], any_condition):
            _run_job(workflow, name, scope, job, any_condition)
        elif "skipped" in before:
            note_skipped(trace, workflow.jobs[name], "Its job needs one that is skipped.")
        elif "failure" not in before:
            note_skipped(trace, workflow.jobs[name], "This `if` skips its job.")
        job.results_so_far = before | {job.result}


def _run_job(
    workflow: Workflow, name: str, scope: Scope, ended: _Ended, any_condition: bool
) -> None:
    job, trace = workflow.jobs[name], scope.trace
    ended.result = "success"
    if "uses" in job:
        trace.line = workflow.line("jobs", name, "uses")
        trace.lose_sight(f"what is in the workflow `{shown(job['uses'])}`")
        ended.outputs = Open({})
        return
    strategy = job.get("strategy", {})
    trace.line = line = workflow.line("jobs", name, "strategy")
    legs, first = legs_of(job, scope), len(trace.attempts)
    in_turn = scope.text(strategy.get("max-parallel")) == "1"
    stops = in_turn and scope.is_true(strategy.get("fail-fast", True))
    at_start = set(ended.finished)
    for leg in legs:
        finished = set(ended.finished if in_turn else at_start)
        runner = Runner(workflow, name, scope.adding(matrix=leg), finished, any_condition)
        runner.run()
        ended.finished |= runner.finished
        for key, written in job.get("outputs", {}).items():
            # The runner drops an output that holds a secret.
            value = runner.scope().text(written)
            ended.outputs[key] = "" if SECRET in value else value
        trace.line = workflow.line("jobs", name, "continue-on-error")
        if runner.failure and not runner.scope().is_true(job.get("continue-on-error", False)):
            ended.result, trace.failed_at = "failure", trace.failed_at or runner.failure
            if stops and not any_condition:
                break
    if trace.attempts[first:] and legs == [UNKNOWN]:
        trace.doubts.append(Remark("how many copies of the job this matrix makes", line))
    elif trace.attempts[first:] and in_turn and len(legs) > 1:
        trace.doubts.append(Remark("in what order GitHub starts the copies of this job", line))
