"""Imagines the steps of one job, as GitHub's runner would take them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rules.shell import run_process
from rules.shell_launching import SCRIPT_FILE, start_shell
from rules.shell_programs import program_name
from rules.shell_redirection import SUMMARY_FILE
from rules.shell_state import Machine, Shell
from rules.shell_syntax import Unreadable
from rules.shell_text import UNKNOWN, is_vague, shown
from rules.shell_trace import COMMANDS, Remark, Trace, every_path
from rules.workflow import Fields, Place, Workflow, listed, steps_in
from rules.workflow_actions import is_harmless, retry_script
from rules.workflow_values import Open, Scope, text_of

_ENV_FILE, _OUTPUT_FILE = "/runner/env", "/runner/output"
_RUNNER_VARIABLES = {
    "GITHUB_ENV": _ENV_FILE,
    "GITHUB_OUTPUT": _OUTPUT_FILE,
    "GITHUB_PATH": "/runner/path",
    "GITHUB_STEP_SUMMARY": SUMMARY_FILE,
    "GITHUB_ACTIONS": "true",
    "CI": "true",
    "HOME": "~",
    **dict.fromkeys(["PATH", "PWD", "GITHUB_WORKSPACE"], UNKNOWN),
}
_ASSIGNMENT = re.compile(r"(?<![\w-])(?!GITHUB_|RUNNER_)(\w+)\+?=")
_SYSTEMS = {"windows": "Windows", "ubuntu": "Linux", "linux": "Linux", "macos": "macOS"}
_SHELLS = {"": "bash -e {0}", "bash": "bash -eo pipefail {0}", "sh": "sh -e {0}"}
_WINDOWS_SHELLS = ("pwsh", "powershell", "cmd")
# Windows shells run such lines as bash does without `-e`: only the last one's status counts.
_PLAIN_LINES = re.compile(r"((python3?|py|dbt|pip|uv)( +[\w./=-]+)* *(\n+|\Z))+")


def is_started(scope: Scope, fields: Fields, any_condition: bool) -> bool:
    """With `any_condition`, whether its `if` could ever be true."""
    if not any_condition:
        return scope.allows(fields.get("if", ""))
    statuses = dict.fromkeys(scope.statuses)

    def allows(trace: Trace) -> bool:
        return replace(scope, trace=trace, statuses=statuses).allows(fields.get("if", ""))

    return any(allowed for _, allowed in every_path(allows))


def note_skipped(trace: Trace, fields: Fields, why: str) -> None:
    for command in COMMANDS:
        if command in str(fields.get("run") or fields.get("steps")):
            trace.miss(command, why)


class Runner:
    def __init__(
        self, workflow: Workflow, name: str, scope: Scope, finished: set[int], any_condition: bool
    ) -> None:
        self.finished = finished
        self.failure: Remark | None = None
        self._workflow, self._job, self._place = workflow, workflow.jobs[name], ("jobs", name)
        self._scope, self._trace, self._any_condition = scope, scope.trace, any_condition
        scripts = "\n".join(step.get("run", "") for _, step in steps_in(self._job, self._place))
        self._machine = Machine(scope.trace, frozenset(_ASSIGNMENT.findall(scripts)))
        labels = str(scope.value(self._job["runs-on"])).lower()
        self._system = next((_SYSTEMS[each] for each in _SYSTEMS if each in labels), UNKNOWN)
        self._steps: dict[str, Any] = {}
        self._background: dict[str, tuple[Remark | None, set[int]]] = {}
        self._env: dict[str, Any] = dict.fromkeys(self._machine.assigned)
        for owner in (workflow.content, self._job):
            self._env |= self._variables(scope, owner)

    def run(self) -> None:
        for number, step in enumerate(self._job["steps"]):
            self._step(step, (*self._place, "steps", number), step.get("background", False))
        self._wait(list(self._background))

    def scope(self) -> Scope:
        failed = bool(self.failure)
        job = Open({"status": "failure" if failed else "success"})
        scope = self._scope.adding(
            env=Open(self._env), steps=self._steps, job=job, runner=Open({"os": self._system})
        )
        return replace(
            scope, statuses={"success": not failed, "failure": failed, "cancelled": False}
        )

    def _step(self, step: Fields, place: Place, in_background: bool) -> None:
        trace, line = self._trace, self._workflow.line(*place)
        trace.spend()
        trace.line = line
        if "run" not in step and "uses" not in step:
            self._coordinate(step, place)
            return
        env = self._env | self._variables(self.scope(), step)
        scope = self.scope().adding(env=Open(env))
        name = step.get("id", str(place)).lower()
        trace.line = self._workflow.line(*place, "if")
        if not is_started(scope, step, self._any_condition):
            self._steps[name] = {"outcome": "skipped", "conclusion": "skipped", "outputs": {}}
            if not self.failure:
                note_skipped(trace, step, "This `if` skips its step.")
            return
        trace.line = line
        trace.log(scope.text(step.get("name")))
        finished = set(self.finished) if in_background else self.finished
        failure, outputs = self._perform(step, place, scope, env, finished)
        outcome = "failure" if failure else "success"
        trace.line = self._workflow.line(*place, "continue-on-error")
        if failure and scope.is_true(step.get("continue-on-error", False)):
            failure = None
        conclusion = "failure" if failure else "success"
        self._steps[name] = {"outcome": outcome, "conclusion": conclusion, "outputs": outputs}
        self._background[name] = (failure, finished)
        if not in_background:
            self._wait([name])

    def _coordinate(self, step: Fields, place: Place) -> None:
        if step.keys() & {"if", "continue-on-error", "cancel"}:
            self._trace.lose_sight("what this does to the steps in the background")
        before = set(self._background)
        for number, inner in enumerate(step.get("parallel", [])):
            self._step(inner, (*place, "parallel", number), in_background=True)
        self._wait([name for name in self._background if name not in before])
        self._wait([name.lower() for name in listed(step.get("wait", []))])
        if step.get("wait-all", False) is not False:
            self._wait(list(self._background))

    def _wait(self, names: list[str]) -> None:
        for name in names:
            failure, finished = self._background.pop(name, (None, set()))
            self.failure = self.failure or failure
            self.finished |= finished

    def _perform(
        self, step: Fields, place: Place, scope: Scope, env: Fields, finished: set[int]
    ) -> tuple[Remark | None, Fields]:
        """Why the step failed, if it did, and its outputs."""
        trace, files, said = self._trace, self._machine.files, [""]
        has_bash = self._system in ("Linux", "macOS")
        retrying = retry_script(step, scope) if "uses" in step and has_bash else None
        if "uses" in step and not retrying:
            if not is_harmless(step):
                trace.lose_sight(f"what the action `{shown(step['uses'])}` does")
            return None, Open({})

        def complain(text: str) -> None:
            trace.log(text)
            said.append(text)

        variables = {name: text for name, text in env.items() if text is not None}
        variables |= {
            **_RUNNER_VARIABLES,
            "GITHUB_EVENT_NAME": scope.text("${{github.event_name}}"),
        }
        parent = Shell(
            self._machine, run_process, variables, set(variables), finished, trace.log, complain
        )
        files[_ENV_FILE] = files[_OUTPUT_FILE] = ""
        trace.line = self._workflow.line(*place, "run")
        script, earlier = retrying or scope.text(step["run"]), len(trace.attempts)
        try:
            words = ["bash", SCRIPT_FILE] if retrying else self._shell(step, scope, script)
            status = start_shell(parent, words, script, self._workflow.blocks.get((*place, "run")))
        except (Unreadable, RecursionError) as error:
            what = error if isinstance(error, Unreadable) else "such deep nesting"
            trace.lose_sight(f"the effect of {what}")
            finished.update(range(earlier, len(trace.attempts)))
            self._env |= {name: UNKNOWN for name, text in self._env.items() if text is None}
            return None, Open({})
        self._env |= dict(_assignments(files[_ENV_FILE]))
        outputs = Open(dict(_assignments(files[_OUTPUT_FILE])), "")
        if is_vague(re.sub(r"(?m)^[\w-]+=.*", "", files[_OUTPUT_FILE])):
            outputs.otherwise = UNKNOWN
        why = said[-1].strip() if said[-1].startswith("syntax") else f"exit status {status}"
        return Remark(why, trace.line) if status else None, outputs

    def _shell(self, step: Fields, scope: Scope, script: str) -> list[str]:
        owners = (self._job, self._workflow.content)
        given = [step, *(owner.get("defaults", {}).get("run", {}) for owner in owners)]
        name = next((scope.text(each["shell"]) for each in given if "shell" in each), "")
        name = name or self._default_shell()
        if name in _WINDOWS_SHELLS and _PLAIN_LINES.fullmatch(script):
            name = "bash {0}"
        words = _SHELLS.get(name, name).replace('"', "").replace("'", "").split()
        words = words[bool(words) and program_name(words[0]) == "env" :]
        if SCRIPT_FILE not in words or program_name(words[0]) not in ("bash", "sh"):
            raise Unreadable(f"a script for the shell `{shown(name)}`")
        return words

    def _default_shell(self) -> str:
        if "container" in self._job:
            return "sh"
        question = "whether this job's machine runs Windows, where the shell is not bash"
        is_posix = None if self._system == UNKNOWN else self._system != "Windows"
        return "" if self._trace.decide(is_posix, question, self._place) else "pwsh"

    def _variables(self, scope: Scope, owner: Fields) -> dict[str, str]:
        given = scope.value(owner.get("env", {}))
        if isinstance(given, dict) and not isinstance(given, Open):
            return {name: text_of(value) for name, value in given.items()}
        self._trace.doubt("which variables this `env` sets")
        return {}


def _assignments(text: str) -> Iterator[tuple[str, str]]:
    for found in re.finditer(r"(?ms)^([\w-]+)(?:=([^\n]*)|<<([^\n]+)\n(.*?)\n\3$)", text):
        yield found[1], found[4] if found[2] is None else found[2]
