"""Judges a workflow's concurrency, permissions and timeouts, wherever they are set."""

from collections.abc import Callable
from typing import Any

from rules.shell_text import are_equal, is_vague, shown
from rules.shell_trace import TooInvolved, Trace, every_path
from rules.workflow import Place, Start, Workflow, legs_of
from rules.workflow_outcomes import traces_of, worst
from rules.workflow_values import Scope, text_of
from straggler.core.results import Finding, Verdict

GROUP = "refresh"
MOST_MINUTES = 20

# These differ from run to run, so any example shows that a group made of them is not fixed.
_ONE_RUN = {"run_id": "1001", "run_number": "7", "run_attempt": "1", "sha": "0a1b2c3"}

Test = Callable[[Scope], bool | None]


def wrong_group(workflow: Workflow) -> Finding | None:
    whole, loading = _in_group(workflow, ()), _loading(workflow)
    findings: list[Finding | None] = []
    for name, loads in loading.items():
        place = ("jobs", name)
        own = _in_group(workflow, place)
        if whole is True and own is True:
            message = (
                f"The run holds the group `{GROUP}` while its own job waits for it. "
                "GitHub cancels that as a deadlock: set it in one place."
            )
            findings.append(workflow.fault(message, *place, "concurrency"))
        elif whole is False and own is False:
            findings.append(_excused(_outside_group(workflow, name), loads, workflow, name))
        elif None in (whole, own) and (loads is not False or whole is not False):
            at = () if whole is None else place
            findings.append(workflow.doubt("which group this names", *at, "concurrency"))
    if whole is False and set(loading.values()) == {False}:
        # No job runs a command yet, which is another case's business.
        names = [name for name in workflow.jobs if _in_group(workflow, ("jobs", name)) is False]
        return _outside_group(workflow, names[0]) if len(names) == len(workflow.jobs) else None
    return worst(findings)


def cancelled_load(workflow: Workflow) -> Finding | None:
    findings = [_cancelling(workflow, ())]
    for name, loads in _loading(workflow).items():
        if found := _cancelling(workflow, ("jobs", name)):
            shares = _in_group(workflow, ("jobs", name))
            matters = True if loads or shares else None if None in (loads, shares) else False
            findings.append(_excused(found, matters, workflow, name))
    return worst(findings)


def wrong_permissions(workflow: Workflow) -> Finding | None:
    for name, job in workflow.jobs.items():
        is_own = "permissions" in job
        place = ("jobs", name, "permissions") if is_own else ("permissions",)
        given = (job if is_own else workflow.content).get("permissions")
        token = f"The token of the job `{name}`"
        replaces = " A job's `permissions` replace the workflow's."
        replaces *= is_own and "permissions" in workflow.content
        if given is None:
            message = f"{token} gets the repository's default, which may write. Set `permissions`."
            return workflow.fault(message, "jobs", name)
        if given == "write-all":
            return workflow.fault(f"{token} can write everything.{replaces}", *place)
        if given == "read-all":
            continue
        for scope, level in given.items():
            if level == "write":
                return workflow.fault(f"{token} can write `{scope}`.{replaces}", *place, scope)
        if given.get("contents") != "read":
            message = f"{token} lacks `contents: read`: what is not named is `none`.{replaces}"
            return workflow.fault(message, *place)
    return None


def wrong_timeout(workflow: Workflow) -> Finding | None:
    return worst([_wrong_timeout(workflow, name) for name in workflow.jobs])


def _wrong_timeout(workflow: Workflow, name: str) -> Finding | None:
    job, place = workflow.jobs[name], ("jobs", name)
    if "uses" in job:
        return workflow.doubt("when the jobs of another workflow time out", *place, "uses")
    if "timeout-minutes" not in job:
        message = f"The job `{name}` has no `timeout-minutes` of its own, so it may run for 360."
        return workflow.fault(message, *place)

    def is_short(scope: Scope) -> bool | None:
        minutes = scope.value(job["timeout-minutes"])
        if isinstance(minutes, str):
            # GitHub wants a number, and may or may not take "20" for one.
            return (
                None if is_vague(minutes) or minutes in map(str, range(MOST_MINUTES + 1)) else False
            )
        return type(minutes) in (int, float) and 0 < minutes <= MOST_MINUTES

    if (short := _always(workflow, place, is_short)) is None:
        return workflow.doubt("how many minutes this comes to", *place, "timeout-minutes")
    message = (
        f"The timeout of the job `{name}` must be above 0, and at most {MOST_MINUTES} minutes."
    )
    return None if short else workflow.fault(message, *place, "timeout-minutes")


def _loading(workflow: Workflow) -> dict[str, bool | None]:
    """For each job, whether it runs one of the four commands."""
    try:
        traces = [
            trace
            for start in workflow.every_start()
            for trace in traces_of(workflow, start, {}, any_condition=True)
        ]
    except TooInvolved:
        return dict.fromkeys(workflow.jobs)
    loading = {attempt.job for trace in traces for attempt in trace.attempts}
    hidden = {job for trace in traces for _, job, _ in trace.unseen}
    return {
        name: True if name in loading else None if name in hidden else False
        for name in workflow.jobs
    }


def _excused(found: Finding, matters: bool | None, workflow: Workflow, job: str) -> Finding | None:
    if matters is None and found.verdict == Verdict.FAIL:
        sole = len(workflow.jobs) == 1 and "uses" not in workflow.jobs[job]
        return found if sole else workflow.doubt(f"whether `{job}` touches the data", "jobs", job)
    return None if matters is False else found


def _concurrency(workflow: Workflow, place: Place) -> dict[str, Any]:
    given = (workflow.jobs[str(place[1])] if place else workflow.content).get("concurrency", {})
    return given if isinstance(given, dict) else {"group": given}


def _in_group(workflow: Workflow, place: Place) -> bool | None:
    group = _concurrency(workflow, place).get("group")
    return _always(workflow, place, lambda scope: are_equal(scope.text(group).lower(), GROUP))


def _outside_group(workflow: Workflow, job: str) -> Finding:
    for place in (("jobs", job), ()):
        if group := _concurrency(workflow, place).get("group"):
            message = f"The group must be `{GROUP}` in every run, and this is `{shown(group)}`."
            return workflow.fault(message, *place, "concurrency", "group")
    message = f"The job `{job}` is in no `concurrency` group, so two runs can work at once."
    return workflow.fault(message, "jobs", job)


def _cancelling(workflow: Workflow, place: Place) -> Finding | None:
    written = _concurrency(workflow, place).get("cancel-in-progress", False)

    def spares(scope: Scope) -> bool | None:
        value = scope.value(written)
        return None if isinstance(value, str) and value != "true" else text_of(value) != "true"

    at = (*place, "concurrency", "cancel-in-progress")
    if (spared := _always(workflow, place, spares)) is None:
        return workflow.doubt("whether this is ever true", *at)
    message = "With this, a new run cancels one that is half-way through its load."
    return None if spared else workflow.fault(message, *at)


def _always(workflow: Workflow, place: Place, test: Test) -> bool | None:
    """Whether the test holds however the run starts, in every copy of the job at `place`."""
    job = workflow.jobs[str(place[1])] if place else {}
    results: set[bool | None] = set()
    for start in workflow.every_start():

        def outcome(trace: Trace, start: Start = start) -> bool | None:
            scope = workflow.scope(trace, start, **_ONE_RUN)
            found = {test(scope.adding(matrix=leg)) for leg in legs_of(job, scope)}
            return False if False in found else None if None in found else True

        ways = {result for _, result in every_path(outcome)}
        results.add(ways.pop() if len(ways) == 1 else None)
    return False if False in results else None if None in results else True
