"""The commands that a shell carries out itself."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import partial

from rules.shell_launching import launch, read_options
from rules.shell_programs import list_variables
from rules.shell_state import Break, Continue, Exit, Return, Shell
from rules.shell_syntax import Unreadable
from rules.shell_text import are_equal, is_empty, is_vague, shown

Arguments = Sequence[str]
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,8})")
_COMPARISONS = {
    f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def _set(shell: Shell, arguments: Arguments) -> int:
    if not arguments:
        shell.out(list_variables(shell.variables))
    elif rest := read_options(shell, arguments):
        shell.arguments = rest[1:] if rest[0] == "--" else rest
    return 0


def _status(shell: Shell, arguments: Arguments) -> int:
    if not arguments:
        return shell.status
    if not _NUMBER.fullmatch(arguments[0]):
        raise Unreadable("an exit status that is not a number in the file")
    return int(arguments[0]) % 256


def _exit(shell: Shell, arguments: Arguments) -> int:
    raise Exit(_status(shell, arguments))


def _return(shell: Shell, arguments: Arguments) -> int:
    if not shell.shadowed:
        raise Unreadable("`return` outside a function")
    raise Return(_status(shell, arguments))


def _leave_round(signal: type[Exception], shell: Shell, arguments: Arguments) -> int:
    if arguments or not shell.loops:
        raise Unreadable("this `break` or `continue`")
    raise signal


def _exec(shell: Shell, arguments: Arguments) -> int:
    if not arguments:
        return 0
    shell.traps.clear()
    raise Exit(launch(shell, arguments))


def _declare(kind: str, shell: Shell, arguments: Arguments) -> int:
    if list(arguments) in ([], ["-p"], ["-x"]):
        listed = shell.environment if kind == "export" or "-x" in arguments else shell.variables
        shell.out(list_variables(listed))
        return 0
    if kind == "declare" and arguments[0] == "-p":
        shell.out(list_variables({name: shell.variables.get(name, "") for name in arguments[1:]}))
        return 0
    for argument in arguments:
        name, assigns, value = argument.partition("=")
        if not name.isidentifier() or (kind == "local" and not shell.shadowed):
            raise Unreadable(f"`{kind} {shown(argument)}`")
        if kind in ("local", "declare") and shell.shadowed:
            shell.shadowed[-1].setdefault(name, shell.variables.pop(name, None))
        if assigns:
            shell.variables[name] = value
        if kind == "export":
            shell.exported.add(name)
    return 0


def _unset(shell: Shell, arguments: Arguments) -> int:
    if not all(name.isidentifier() and name not in shell.functions for name in arguments):
        raise Unreadable("this `unset`")
    for name in arguments:
        shell.set_items(name, [])
    shell.exported -= set(arguments)
    return 0


def _shift(shell: Shell, arguments: Arguments) -> int:
    count = _status(shell, arguments or ["1"])
    if count > len(shell.arguments):
        return 1
    shell.arguments = shell.arguments[count:]
    return 0


def _wait(shell: Shell, arguments: Arguments) -> int:
    status = 0
    for number in arguments or shell.jobs:
        if number not in shell.jobs:
            raise Unreadable("this `wait`")
        status, finished = shell.jobs[number]
        shell.finished |= finished
    return status if arguments else 0


def _trap(shell: Shell, arguments: Arguments) -> int:
    signals = [{"0": "EXIT"}.get(name, name.upper()) for name in arguments[1:]]
    if not signals or is_vague(arguments[0]) or {"DEBUG", "RETURN"} & set(signals):
        raise Unreadable("this `trap`")
    for signal in signals:
        shell.traps[signal] = "" if arguments[0] == "-" else arguments[0]
    return 0


def _source(shell: Shell, arguments: Arguments) -> int:
    if len(arguments) != 1 or not arguments[0].endswith(("bin/activate", "Scripts/activate")):
        raise Unreadable(f"`source {shown(' '.join(arguments))}`, a script that is not in the file")
    return 0


def _test(shell: Shell, arguments: Arguments) -> int:
    question = f"whether `{shown(' '.join(arguments))}` holds"
    return int(not shell.trace.decide(_holds(arguments), question))


def _is_not_zero(shell: Shell, arguments: Arguments) -> int:
    return int(shell.trace.decide(are_equal("".join(arguments), "0"), "whether this sum is zero"))


def _bracket(shell: Shell, arguments: Arguments) -> int:
    return _test(shell, arguments[:-1]) if arguments and arguments[-1] == "]" else 2


def _holds(arguments: Arguments) -> bool | None:
    match arguments:
        case []:
            return False
        case [text] | ["-n", text]:
            return _opposite(is_empty(text))
        case ["-z", text]:
            return is_empty(text)
        case [left, "=" | "==", right]:
            return are_equal(left, right)
        case [left, "!=", right]:
            return _opposite(are_equal(left, right))
        case [left, sign, right] if sign in _COMPARISONS:
            if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
                return bool(_COMPARISONS[sign](int(left), int(right)))
        case ["!", *rest] if len(rest) <= 3:
            return _opposite(_holds(rest))
    return None


def _opposite(known: bool | None) -> bool | None:
    return None if known is None else not known


def _not_followed(name: str, shell: Shell, arguments: Arguments) -> int:
    raise Unreadable(f"`{name}`")


BUILTINS: dict[str, Callable[[Shell, Arguments], int]] = {
    "set": _set,
    "exit": _exit,
    "return": _return,
    "break": partial(_leave_round, Break),
    "continue": partial(_leave_round, Continue),
    "exec": _exec,
    "unset": _unset,
    "shift": _shift,
    "wait": _wait,
    "trap": _trap,
    "source": _source,
    ".": _source,
    "test": _test,
    "[[": _test,
    "[": _bracket,
    "((": _is_not_zero,
    **{kind: partial(_declare, kind) for kind in ("export", "local", "readonly", "declare")},
    **{
        name: partial(_not_followed, name)
        for name in (
            *("alias", "builtin", "disown", "enable", "getopts", "hash", "kill", "let"),
            *("mapfile", "read", "readarray", "shopt", "typeset"),
        )
    },
}
