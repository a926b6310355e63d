"""Judges imagined runs: the order of the commands, what a failure stops, and what is printed.

Where a run depends on something unknown, every way through it is followed. It is a fault only if
all of them are, and a pass only if none is.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

from rules.shell_text import PERHAPS_SECRET, SECRET
from rules.shell_trace import COMMANDS, Attempt, Trace, every_path
from rules.workflow import Start, Workflow, cannot_tell
from rules.workflow_runs import follow
from straggler.core.results import Finding, Verdict

Outcomes = Mapping[str, Sequence[int]]


def traces_of(
    workflow: Workflow, start: Start, outcomes: Outcomes, any_condition: bool = False
) -> list[Trace]:
    following = partial(follow, workflow, start, any_condition=any_condition)
    return [trace for trace, _ in every_path(following, outcomes)]


def worst(findings: Sequence[Finding | None]) -> Finding | None:
    """A definite fault outranks a doubt."""
    return min(filter(None, findings), key=lambda each: each.verdict != Verdict.FAIL, default=None)


def wrong_run(workflow: Workflow, start: Start, outcomes: Outcomes) -> Finding | None:
    traces = traces_of(workflow, start, outcomes)
    if start.event != "schedule" and not any(each.attempts or each.unseen for each in traces):
        return None
    findings = [_wrong_path(trace) for trace in traces]
    if not any(findings):
        return _always_red(traces)
    if all(findings) and len({each.verdict for each in findings if each}) == 1:
        return findings[0]
    if doubts := [each for each in findings if each and each.verdict == Verdict.UNCHECKED]:
        return doubts[0]
    # Neighbouring paths part at one question, so a change of verdict shows which one matters.
    place = next(n for n in range(len(traces)) if bool(findings[n]) != bool(findings[n + 1]))
    answers = zip(traces[place].answers, traces[place + 1].answers, strict=False)
    question = traces[place].questions[[left == right for left, right in answers].index(False)]
    return cannot_tell(question.text, question.line)


def printed_secret(workflow: Workflow) -> Finding | None:
    """One way of printing it is enough, since such a step is there to be run."""
    traces = [
        trace
        for start in workflow.every_start()
        for outcomes in [{}, *({command: [1]} for command in COMMANDS)]
        for trace in traces_of(workflow, start, outcomes, any_condition=True)
    ]
    for trace in traces:
        if leak := trace.leaks.get(SECRET):
            traced = " `-x` shows each command, with its values." * leak.text.startswith("+ ")
            message = (
                f"This prints a secret.{traced} GitHub hides the exact value in its log, "
                "but not a part of it or another form of it."
            )
            return Finding(Verdict.FAIL, message, line=leak.line)
    for trace in traces:
        if leak := trace.leaks.get(PERHAPS_SECRET):
            return cannot_tell("whether a secret is in what this prints", leak.line)
        if trace.unseen and "secrets" in str(workflow.content).lower():
            return cannot_tell(trace.unseen[0][2].text, trace.unseen[0][2].line)
    return None


def _wrong_path(trace: Trace) -> Finding | None:
    faults = [_out_of_order(trace), _carried_on(trace), _left_out(trace), _stayed_green(trace)]
    remarks = [*(remark for _, _, remark in trace.unseen), *trace.doubts]
    return worst([*faults, *(cannot_tell(each.text, each.line) for each in remarks[:1])])


def _out_of_order(trace: Trace) -> Finding | None:
    for place, second in enumerate(trace.attempts):
        for number, first in enumerate(trace.attempts[:place]):
            if number not in second.after:
                early, late = sorted([first, second], key=_rank)
                message = f"Nothing makes `{late.command}` wait for `{early.command}` to end."
                if first.command == second.command:
                    message = f"`{first.command}` runs twice at the same time."
                elif first.job != second.job:
                    message += " Jobs start together, unless one `needs` the other."
                return Finding(Verdict.FAIL, message, line=late.line)
    for first, second in pairwise(trace.attempts):
        # After a failure, going back is another try.
        if _rank(second) < _rank(first) and not first.status:
            message = f"`{first.command}` runs before `{second.command}`, and must follow it."
            return Finding(Verdict.FAIL, message, line=first.line)
    return None


def _standing_failures(trace: Trace, count: int) -> list[Attempt]:
    """Among the first attempts, those that failed and that nothing can have tried again."""
    seen_since = max((before for before, _, _ in trace.unseen if before <= count), default=0)
    latest = {each.command: each for each in trace.attempts[seen_since:count]}
    return [each for each in latest.values() if each.status]


def _carried_on(trace: Trace) -> Finding | None:
    for place, following in enumerate(trace.attempts):
        for failed in _standing_failures(trace, place):
            if _rank(failed) < _rank(following):
                message = f"`{failed.command}` fails, and `{following.command}` runs all the same."
                return Finding(Verdict.FAIL, message, line=following.line)
    return None


def _left_out(trace: Trace) -> Finding | None:
    if trace.unseen or _standing_failures(trace, len(trace.attempts)):
        return None
    # A run may stop, and be red, for a failure that a later try has mended.
    if trace.failed_at and any(each.status for each in trace.attempts):
        return None
    for command in COMMANDS:
        if all(each.command != command for each in trace.attempts):
            miss = trace.near_misses.get(command)
            if miss := miss or (None if trace.failed_at else trace.mentions.get(command)):
                return Finding(Verdict.FAIL, f"`{command}` never runs. {miss.text}", line=miss.line)
            if stop := trace.failed_at:
                message = f"`{command}` never runs, and a step fails here: {stop.text}."
                return Finding(Verdict.FAIL, message, line=stop.line)
            return Finding(Verdict.FAIL, f"`{command}` never runs.")
    return None


def _stayed_green(trace: Trace) -> Finding | None:
    if trace.failed_at or not (failures := _standing_failures(trace, len(trace.attempts))):
        return None
    message = f"`{failures[0].command}` fails, but the run ends as a success, so nobody is told."
    return Finding(Verdict.FAIL, message, line=failures[0].line)


def _always_red(traces: Sequence[Trace]) -> Finding | None:
    stop = traces[0].failed_at
    if not stop or any(
        not trace.failed_at or any(each.status for each in trace.attempts) for trace in traces
    ):
        return None
    message = f"All four commands succeed, but the run fails here: {stop.text}."
    return Finding(Verdict.FAIL, message, line=stop.line)


def _rank(attempt: Attempt) -> int:
    return COMMANDS.index(attempt.command)
