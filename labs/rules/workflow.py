"""A GitHub Actions workflow, as the document driver read it, and the ways that it can start."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import product
from math import prod
from typing import Any

from rules.shell_text import SECRET, UNKNOWN, is_vague
from rules.shell_trace import TooInvolved, Trace
from rules.workflow_values import Open, Scope, text_of
from straggler.core.results import Finding, Verdict

MOST_LEGS = 256

Place = tuple[str | int, ...]
Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Start:
    event: str
    cron: str | None = None
    any_inputs: bool = False
    """Whether the person who starts it may have changed the inputs from their defaults."""


@dataclass(frozen=True)
class Workflow:
    """But for `line`, `fault` and `doubt`, the methods need a workflow that fits the schema."""

    content: Any
    lines: Mapping[Place, int]
    blocks: Mapping[Place, int]

    def line(self, *place: str | int) -> int:
        """The line of the deepest part of the place that the file has."""
        while place not in self.lines:
            place = place[:-1]
        return self.lines[place]

    def fault(self, message: str, *place: str | int) -> Finding:
        return Finding(Verdict.FAIL, message, line=self.line(*place) if place else None)

    def doubt(self, what: str, *place: str | int) -> Finding:
        return cannot_tell(what, self.line(*place))

    @property
    def triggers(self) -> Fields:
        given = self.content["on"]
        return given if isinstance(given, dict) else dict.fromkeys(listed(given))

    @property
    def jobs(self) -> Mapping[str, Fields]:
        jobs: Mapping[str, Fields] = self.content["jobs"]
        return jobs

    def needs(self, job: str) -> list[str]:
        """A name that no job has is given back as it was written."""
        names = {name.lower(): name for name in self.jobs}
        return [names.get(each.lower(), each) for each in listed(self.jobs[job].get("needs", []))]

    def job_order(self) -> list[str]:
        """Raises graphlib.CycleError."""
        return list(TopologicalSorter({job: self.needs(job) for job in self.jobs}).static_order())

    def starts(self, event: str) -> list[Start]:
        if event == "schedule":
            crons = [entry["cron"] for entry in self.triggers.get(event) or []]
            return [Start(event, cron) for cron in dict.fromkeys(crons)] or [Start(event, UNKNOWN)]
        return [Start(event)] if event in self.triggers else []

    def every_start(self) -> list[Start]:
        manual = self.starts("workflow_dispatch")
        changed = [Start(each.event, any_inputs=True) for each in manual if self._inputs()]
        return [*self.starts("schedule"), *manual, *changed]

    def scope(self, trace: Trace, start: Start, **github: str) -> Scope:
        inputs = self._inputs() if start.event == "workflow_dispatch" else {}
        if start.any_inputs:
            inputs = dict.fromkeys(inputs, UNKNOWN)
        event = {
            "schedule": start.cron,
            "inputs": {name: text_of(value) for name, value in inputs.items()},
            **dict.fromkeys(["pull_request", "head_commit", "number", "issue"]),
        }
        known = {
            "event_name": start.event,
            "event": Open(event),
            "workflow": self.content.get("name") or f".github/workflows/{UNKNOWN}",
            "ref": f"refs/heads/{UNKNOWN}",
            "repository": f"{UNKNOWN}/{UNKNOWN}",
            "head_ref": "",
            "base_ref": "",
            "token": SECRET,
        }
        secrets = Open({}, SECRET)
        contexts = {"github": Open(known | github), "inputs": inputs, "secrets": secrets}
        return Scope(trace, contexts)

    def _inputs(self) -> dict[str, Any]:
        dispatch = self.triggers.get("workflow_dispatch") or {}
        declared = dispatch.get("inputs")
        pairs = declared.items() if isinstance(declared, dict) else []
        return {name: _default(each if isinstance(each, dict) else {}) for name, each in pairs}


def cannot_tell(what: str, line: int | None) -> Finding:
    summary = (
        f"The workflow is read and not run, and we cannot tell {what}. "
        "The lesson lists what is understood."
    )
    return Finding(Verdict.UNCHECKED, summary, line=line)


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def steps_in(fields: Fields, place: Place, key: str = "steps") -> Iterator[tuple[Place, Fields]]:
    """A job's steps, with those inside `parallel`."""
    for number, step in enumerate(fields.get(key, [])):
        yield (*place, key, number), step
        yield from steps_in(step, (*place, key, number), "parallel")


def legs_of(job: Fields, scope: Scope) -> list[Any]:
    """The `matrix` of each copy of the job. If they cannot be told, there is one: UNKNOWN."""
    matrix = scope.value(job.get("strategy", {}).get("matrix", {}))
    if not isinstance(matrix, dict) or not all(isinstance(each, list) for each in matrix.values()):
        return [UNKNOWN]
    axes = dict(matrix)
    included, excluded = axes.pop("include", []), axes.pop("exclude", [])
    if not all(isinstance(each, dict) for each in included + excluded) or any(
        isinstance(value, dict) or is_vague(text_of(value))
        for each in excluded
        for value in each.values()
    ):
        return [UNKNOWN]
    if prod(map(len, axes.values())) + len(included) > MOST_LEGS:
        raise TooInvolved
    every = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    legs = [leg for leg in every if not any(each.items() <= leg.items() for each in excluded)]
    legs, added = legs if axes or not included else [], []
    for extra in included:
        fitting = [
            leg for leg in legs if all(leg[key] == extra[key] for key in axes.keys() & extra)
        ]
        for leg in fitting:
            leg.update(extra)
        added += [] if fitting else [extra]
    return legs + added or [UNKNOWN]


def _default(declared: Fields) -> Any:
    if declared.get("type") == "boolean":
        return text_of(declared.get("default")).lower() == "true"
    if declared.get("default") is not None:
        return text_of(declared["default"])
    return UNKNOWN if declared.get("required") or declared.get("type") == "choice" else ""
