"""Programs that start other programs: shells, and wrappers such as `env` and `uv run`."""

import re
from collections.abc import Sequence

from rules.shell_parser import parse
from rules.shell_programs import list_variables, program_name, run_program, unseen
from rules.shell_state import Shell
from rules.shell_syntax import Unreadable
from rules.shell_text import UNKNOWN, shown

SCRIPT_FILE = "{0}"
"""How GitHub's `shell:` names the file that holds a step's script."""

_LETTERS = {"a": "allexport", "e": "errexit", "u": "nounset", "x": "xtrace", "E": "errtrace"}
_BASH_ONLY = re.compile(
    r"\[\[|<<<|&>|\|&|\$'|\{\d\.\.|PIPESTATUS|\bsource(?= +\S*activate)|\bfunction(?= +\w+ *[({])"
    r"|\btrap(?=.* ERR)|(?<![$(])\(\(|\w\+=|\w=\(|\[@\]"
)
# The words that come before the wrapped command, joined by spaces.
_WRAPPERS = re.compile(
    r"""( command | nohup | time(\ -[pv])? | nice(\ -n\ -?\d+)? | sudo(\ -[EH])*
        | stdbuf(\ -[ioe]\w+)+
        | timeout(\ (-[ks]\ \S+ | -v | --(signal|kill-after)=\S+ | --foreground))*\ [\d.]+[smhd]?
        | (uv\ (tool\ )?run | uvx)
          (\ (--(frozen|locked|no-(sync|dev|project|cache)|all-(extras|groups)|active|quiet) | -q
             | --(with|with-requirements|from|python|extra|group|project|directory)[ =]\S+))*(\ --)?
        | (poetry|pipenv|pdm|hatch)\ run
        | (conda|mamba|micromamba)\ run(\ (--no-capture-output | (-n|--name)\ \S+))*
        )\ (?!-)""",
    re.VERBOSE,
)


def launch(shell: Shell, words: Sequence[str]) -> int:
    name, arguments = program_name(words[0]), words[1:]
    if name in ("bash", "sh"):
        return start_shell(shell, words)
    if name == "env":
        return _env(shell, arguments)
    plain = " ".join(re.sub(r"\s|^$", "_", word) for word in [name, *arguments])
    if wrapper := _WRAPPERS.match(plain):
        wrapped = list(words[wrapper[0].count(" ") :])
        if name == "command" and wrapped[0] in ("set", "exit", "eval", "exec", "trap", "."):
            raise Unreadable(f"`command {wrapped[0]}`")
        if name == "uv" and wrapped[0].endswith(".py"):
            wrapped.insert(0, "python")
        return launch(shell, wrapped)
    return run_program(shell, words)


def start_shell(
    parent: Shell, words: Sequence[str], script: str | None = None, first_line: int | None = None
) -> int:
    """`script` is a step's own, for `words` that name SCRIPT_FILE."""
    environment = parent.environment
    if changing := environment.keys() & {"BASH_ENV", "SHELLOPTS", "BASHOPTS", "POSIXLY_CORRECT"}:
        raise Unreadable(f"a shell that starts with `{min(changing)}` set")
    shell = Shell(
        parent.machine,
        parent.run,
        environment,
        set(environment),
        parent.finished,
        parent.out,
        parent.err,
        parent.input,
        first_line=first_line,
        is_bash=program_name(words[0]) == "bash",
    )
    given = [word for word in words[1:] if word not in ("--noprofile", "--norc", "--login")]
    rest = read_options(shell, given, "cls")
    if script is not None:
        if list(rest) != [SCRIPT_FILE] or "c" in shell.options:
            raise Unreadable(f"the shell `{' '.join(words)}`")
    else:
        if "c" in shell.options and rest:
            script, shell.arguments = rest[0], rest[2:]
        elif rest and "s" not in shell.options:
            script, shell.arguments = parent.machine.read(rest[0]), rest[1:]
        else:
            script, shell.arguments, shell.input = parent.input, rest, ""
        if UNKNOWN in script:
            return unseen(parent, words)
    if not shell.is_bash and (found := _BASH_ONLY.search(script)):
        raise Unreadable(f"`{found[0]}` in `sh`, which may not be bash")
    return shell.run(shell, parse(script))


def read_options(shell: Shell, words: Sequence[str], also: str = "") -> Sequence[str]:
    """Sets the options at the start of `words`, and gives the rest."""
    rest = list(words)
    while rest and rest[0].startswith(("-", "+")) and rest[0] != "--":
        flags = rest.pop(0)
        for letter in flags[1:]:
            name = rest.pop(0) if letter == "o" and rest else _LETTERS.get(letter, letter)
            if name not in (*_LETTERS.values(), "pipefail", *also):
                raise Unreadable(f"the shell option `{shown(flags)}`")
            if name in ("pipefail", "errtrace") and not shell.is_bash:
                raise Unreadable(f"`{name}` in `sh`, which may not be bash")
            (shell.options.add if flags[0] == "-" else shell.options.discard)(name)
    return rest


def _env(shell: Shell, arguments: Sequence[str]) -> int:
    inner, rest = shell.fork(), list(arguments)
    inner.finished = shell.finished
    while rest and re.match(r"\w+=", rest[0]):
        name, _, value = rest.pop(0).partition("=")
        inner.variables[name] = value
        inner.exported.add(name)
    if rest:
        return unseen(shell, ["env", *arguments]) if rest[0][:1] == "-" else launch(inner, rest)
    shell.out(list_variables(inner.environment))
    return 0
