"""Recognises the four commands of a refresh, however they are spelt.

Each function gives the exit status, or None for a program that could do anything.
"""

import re
from collections.abc import Sequence

from rules.shell_state import Shell
from rules.shell_text import SECRET, UNKNOWN, is_vague, shown
from rules.shell_trace import COMMANDS

LOAD, BUILD, FRESHNESS, DASHBOARD = COMMANDS
INSTALLER = "# an installer\n"
"""Stands for the script that installs uv or Poetry, on its way to a shell or to Python."""

_SCRIPTS = {"load": LOAD, "dashboard": DASHBOARD}
_TOOL_MODULES = ("pip", "venv", "ensurepip", "virtualenv", "py_compile", "compileall")
_DBT_COMMANDS = {
    ("build",): BUILD,
    ("source", "freshness"): FRESHNESS,
    ("source", "snapshot-freshness"): FRESHNESS,
}
_SWITCHES = re.compile(
    r"-[dqx]|--(no-)?(debug|quiet|fail-fast|partial-parse|populate-cache|print|static-parser"
    r"|send-anonymous-usage-stats|use-colors(-file)?|version-check|write-json|cache-selected-only"
    r"|log-cache-events|show-all-deprecations|use-experimental-parser|use-fast-test-edges)"
    r"|--warn-error|--no-defer"
)
_BUILD_SWITCHES = re.compile(r"-f|--full-refresh|--store-failures|--show|--no-empty")
_SETTINGS = re.compile(
    r"-[tro]|--(target|target-path|profile|profiles-dir|project-dir|threads|vars|output|state"
    r"|log-(format|level)(-file)?|log-path|printer-width|warn-error-options|record-timing-info"
    r"|indirect-selection)"
)
# dbt takes its other settings and switches before the command's name too.
_AFTER_THE_NAME = re.compile(r"--(profiles-dir|project-dir|target-path|threads|vars)")
_SELECTING = re.compile(
    r"-[sm]|--(select|models?|selector|exclude|(exclude-)?resource-types?|sample)"
)
_NARROWING_VARIABLE = re.compile(r"DBT_(ENGINE_)?(EMPTY|SAMPLE|(EXCLUDE_)?RESOURCE_TYPES)")


def run_python(shell: Shell, arguments: Sequence[str]) -> int | None:
    rest = list(arguments)
    while rest and re.fullmatch(r"-[uBbEIOsq]+|-[WX].*", rest[0]):
        del rest[: 2 if rest[0] in ("-W", "-X") else 1]
    match rest:
        case ["-V" | "--version" | "-h" | "--help", *_]:
            return 0
        case [] | ["-", *_] if shell.input == INSTALLER:
            return 0
        case ["-m", "dbt.cli.main", *given]:
            return run_dbt(shell, given)
        case ["-m", module, *_] if module in _TOOL_MODULES:
            return 0
        case ["-m", module, *given] if module in _SCRIPTS:
            return _script(shell, _SCRIPTS[module], given)
        case [path, *given] if found := re.fullmatch(r"(?:.*/)?(load|dashboard)\.py", path):
            return _script(shell, _SCRIPTS[found[1]], given)
        case ["-c", code, *_] if _prints_secret(shell, code):
            shell.out(SECRET + "\n")
    return None


def _prints_secret(shell: Shell, code: str) -> bool:
    """Python is not followed, but for the one-liner that prints a variable."""
    found = re.fullmatch(
        r"""import os\s*[;\n]\s*print\(os\.(?:environ|(?:environ\[|environ\.get\(|getenv\()"""
        r"""['"](\w+)['"][])])\)""",
        code.strip(),
    )
    values = [
        text for name, text in shell.environment.items() if found and found[1] in (None, name)
    ]
    return SECRET in "".join(values)


def _script(shell: Shell, command: str, arguments: Sequence[str]) -> int:
    if {"-h", "--help"} & set(arguments):
        shell.trace.miss(command, "This line only asks for its help.")
        return 0
    for other in COMMANDS:
        if other in " ".join(arguments):
            why = f"Here it is only arguments to `{command}`. To keep lines apart, write `run: |`."
            shell.trace.miss(other, why)
    if arguments:
        shell.trace.doubt(f"what `{shown(' '.join(arguments))}` does to `{command}`")
    return _attempt(shell, command)


def run_dbt(shell: Shell, arguments: Sequence[str]) -> int | None:
    names: list[str] = []
    narrowing, doubtful, misplaced = [], [], []
    rest = list(arguments)
    while rest:
        word = rest.pop(0)
        flag, has_value, value = word.partition("=")
        if _is_misplaced(flag, names):
            misplaced.append(flag)
        if _SELECTING.fullmatch(flag):
            values = [value] * bool(has_value)
            while rest and not rest[0].startswith("-"):
                values.append(rest.pop(0))
            everything = {"*", "source:*"} if "source" in names else {"*", "fqn:*"}
            if flag == "--selector" or any(map(is_vague, values)):
                doubtful.append(flag)
            elif flag not in ("-s", "--select") or not everything & set(values):
                narrowing.append(flag)
        elif _SETTINGS.fullmatch(flag):
            if not has_value and not rest:
                return _refused(shell, names, f"`{flag}` needs a value.")
            del rest[: not has_value]
        elif word in ("--empty", "--help", "-h", "--version", "-V", "-v"):
            narrowing.append(word)
        elif _BUILD_SWITCHES.fullmatch(word) or _SWITCHES.fullmatch(word):
            continue
        elif tuple(names) in _DBT_COMMANDS and not (word.startswith("-") or is_vague(word)):
            if not doubtful:
                return _refused(shell, names, f"dbt refuses the extra word `{shown(word)}`.")
        elif word.startswith("-") or tuple(names) in _DBT_COMMANDS:
            doubtful.append(word)
        else:
            names.append(word)
    if not (command := _DBT_COMMANDS.get(tuple(names))):
        return _other_dbt(shell, names, bool(doubtful))
    if misplaced:
        return _refused(shell, names, f"dbt refuses `{misplaced[0]}` in this place.")
    for name, value in shell.environment.items():
        is_on = value.lower() not in ("", "0", "false", "no", "off")
        if command == BUILD and is_on and _NARROWING_VARIABLE.fullmatch(name):
            (doubtful if is_vague(value) else narrowing).append(name)
    if narrowing:
        shell.trace.miss(command, f"With `{narrowing[0]}`, this line does not do all its work.")
        return 0
    if doubtful:
        shell.trace.doubt(f"what `{shown(doubtful[0])}` does to `{command}`")
    return _attempt(shell, command)


def _is_misplaced(flag: str, names: Sequence[str]) -> bool:
    command = _DBT_COMMANDS.get(tuple(names))
    if _BUILD_SWITCHES.fullmatch(flag):
        return command != BUILD
    if flag in ("-o", "--output"):
        return command != FRESHNESS
    return not command and bool(_AFTER_THE_NAME.fullmatch(flag))


def _other_dbt(shell: Shell, names: Sequence[str], has_strange_flags: bool) -> int | None:
    said = " ".join(names)
    hidden = has_strange_flags and {"build", "freshness"} & set(names)
    if hidden or is_vague(" ".join(names[:2])) or said == "retry":
        return None
    if said == "run":
        shell.trace.miss(BUILD, "`dbt run` is not it: that leaves out the tests and the seeds.")
    elif "fresh" in said:
        shell.trace.miss(FRESHNESS, f"dbt has no command `{shown(said)}`.")
    shell.out(UNKNOWN + "\n")
    return 0


def _refused(shell: Shell, names: Sequence[str], why: str) -> int:
    if command := _DBT_COMMANDS.get(tuple(names)):
        shell.trace.miss(command, why)
    return 2


def _attempt(shell: Shell, command: str) -> int:
    shell.out(UNKNOWN + "\n")
    return shell.trace.attempt(command, shell.finished)
