"""Follows a script as bash would run it, without running anything."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rules import shell_syntax as syntax
from rules.shell_builtins import BUILTINS
from rules.shell_expansion import fields_of, matches, pattern_of, text_of
from rules.shell_launching import launch
from rules.shell_parser import parse
from rules.shell_redirection import redirect
from rules.shell_state import Break, Continue, Exit, Return, Shell
from rules.shell_syntax import Node, Script, Unreadable
from rules.shell_text import is_vague, shown

MOST_ROUNDS = 50
DEEPEST_CALL = 8
_CHECKED = (syntax.Command, syntax.ArrayAssignment, syntax.Pipeline, syntax.Subshell)
_DECLARING = ("export", "local", "readonly", "declare")


def run_process(shell: Shell, script: Script) -> int:
    """The exit status of a process that runs the script. Raises Unreadable."""
    try:
        shell.status = _run_all(shell, script)
    except Exit as stop:
        shell.status = stop.status
    try:
        _spring(shell, "EXIT")
    except Exit as stop:
        return stop.status
    return shell.status


def _run_all(shell: Shell, script: Script) -> int:
    for node in script:
        _run(shell, node)
    return shell.status if script else 0


def _run(shell: Shell, node: Node) -> int:
    shell.trace.spend()
    shell.status = _status_of(shell, node)
    # Any other compound command has had its parts checked already, or has excused them.
    if isinstance(node, _CHECKED):
        if not isinstance(node, syntax.Pipeline):
            shell.statuses = [shell.status]
        if shell.status and not shell.tested:
            _spring(shell, "ERR")
            if "errexit" in shell.options:
                raise Exit(shell.status)
    return shell.status


def _status_of(shell: Shell, node: Node) -> int:
    match node:
        case syntax.Command():
            return _command(shell, node)
        case syntax.Redirected():
            with redirect(shell, node):
                return _run(shell, node.body)
        case syntax.Pipeline():
            return _pipeline(shell, node.members)
        case syntax.Negated():
            return int(not _test(shell, [node.body], True))
        case syntax.Chain():
            status = _test(shell, [node.left], shell.in_condition)
            return _run(shell, node.right) if bool(status) == (node.operator == "||") else status
        case syntax.Background():
            inner = shell.fork()
            shell.variables["!"] = number = str(1000 + len(shell.jobs))
            shell.jobs[number] = (run_process(inner, [node.body]), inner.finished)
        case syntax.Group():
            return _run_all(shell, node.body)
        case syntax.Subshell():
            inner = shell.fork()
            inner.finished = shell.finished
            return run_process(inner, node.body)
        case syntax.If():
            failed = _test(shell, node.condition, True)
            return _run_all(shell, node.otherwise if failed else node.then)
        case syntax.Case():
            return _run_all(shell, _chosen_arm(shell, node))
        case syntax.ArrayAssignment():
            shell.reach(node.line)
            shell.substituted = 0
            shell.set_items(node.name, fields_of(shell, node.words))
            return shell.substituted
        case syntax.For() | syntax.While():
            return _loop(shell, node)
        case syntax.Function():
            shell.functions[node.name] = node.body
        case syntax.Unread():
            shell.reach(node.line)
            if not node.broken:
                raise Unreadable(node.why)
            shell.err(f"syntax error: {node.why}\n")
            raise Exit(2)
    return 0


def _test(shell: Shell, script: Script, in_condition: bool) -> int:
    before = shell.tested, shell.in_condition
    shell.tested, shell.in_condition = True, in_condition
    try:
        return _run_all(shell, script)
    finally:
        shell.tested, shell.in_condition = before


def _pipeline(shell: Shell, members: Script) -> int:
    inners = [shell.fork() for _ in members]
    statuses, piped = [], [shell.input]
    for inner, member in zip(inners, members, strict=True):
        inner.input, piped = "".join(piped), []
        if inner is not inners[-1]:
            inner.out = shell.trace.collector(piped)
        statuses.append(run_process(inner, [member]))
    for inner in inners:
        shell.finished |= inner.finished
    shell.statuses = statuses
    failures = [status for status in statuses if status]
    return failures[-1] if failures and "pipefail" in shell.options else statuses[-1]


def _chosen_arm(shell: Shell, case: syntax.Case) -> Script:
    shell.reach(case.line)
    subject = text_of(shell, case.subject)
    shell.trace.spend(len(case.arms))
    for patterns, body in case.arms:
        for pattern in patterns:
            if shell.trace.decide(matches(shell, subject, pattern), "which way this `case` goes"):
                return body
    return []


def _loop(shell: Shell, loop: syntax.For | syntax.While) -> int:
    status = 0
    shell.loops += 1
    try:
        for _ in _rounds(shell, loop):
            try:
                status = _run_all(shell, loop.body)
            except Continue:
                status = shell.status = 0
    except Break:
        status = 0
    finally:
        shell.loops -= 1
    return status


def _rounds(shell: Shell, loop: syntax.For | syntax.While) -> Iterator[None]:
    if isinstance(loop, syntax.For):
        shell.reach(loop.line)
        values = fields_of(shell, loop.words)
        if any(map(is_vague, values)):
            raise Unreadable("a loop over values that are not in the file")
        for value in values:
            shell.variables[loop.name] = value
            yield
        return
    _test(shell, loop.first, False)
    for _ in range(MOST_ROUNDS):
        try:
            if bool(_test(shell, loop.condition, True)) != loop.until:
                return
        except Continue:
            continue
        yield
        _test(shell, loop.step, False)
    raise Unreadable("a loop that may never end")


def _command(shell: Shell, command: syntax.Command) -> int:
    shell.reach(command.line)
    shell.substituted = 0
    words = _arguments(shell, command.words)
    hidden = {name: shell.variables.get(name) for name, _ in command.assignments}
    for name, word in command.assignments:
        shell.variables[name] = text_of(shell, word)
        shell.echo_command([f"{name}={shell.variables[name]}"])
        if "allexport" in shell.options:
            shell.exported.add(name)
    if not words:
        return shell.substituted
    shell.echo_command(words)
    shell.tracing_to = None
    lent = hidden.keys() - shell.exported
    shell.exported |= lent
    try:
        return _dispatch(shell, words)
    finally:
        shell.restore(hidden)
        shell.exported -= lent


def _arguments(shell: Shell, words: Sequence[syntax.Word]) -> list[str]:
    name = syntax.literal(words[0]) if words else ""
    if name == "[[":
        return [pattern_of(shell, word) for word in words]
    if name in _DECLARING:
        return [field for word in words for field in _declaration(shell, word)]
    return fields_of(shell, words)


def _declaration(shell: Shell, word: syntax.Word) -> list[str]:
    assigns = isinstance(word[0], syntax.Text) and re.match(r"\w+=", word[0].text)
    return [text_of(shell, word)] if assigns else fields_of(shell, [word])


def _dispatch(shell: Shell, words: Sequence[str]) -> int:
    name, *arguments = words
    if name in shell.functions:
        with _inside_function(shell, arguments):
            try:
                return _run(shell, shell.functions[name])
            except Return as stop:
                return stop.status
    if name == "eval" and not is_vague(text := " ".join(arguments)):
        return _run_text(shell, text)
    if name in BUILTINS:
        return BUILTINS[name](shell, arguments)
    if name == "eval" or is_vague(name.rpartition("/")[2]):
        raise Unreadable(f"`{shown(' '.join(words))}`, a command that is not all in the file")
    return launch(shell, words)


@contextmanager
def _inside_function(shell: Shell, arguments: Sequence[str]) -> Iterator[None]:
    if len(shell.shadowed) >= DEEPEST_CALL:
        raise Unreadable("functions that call each other so deeply")
    before = shell.arguments, shell.loops
    trap = None if "errtrace" in shell.options else shell.traps.pop("ERR", None)
    shell.arguments, shell.loops = arguments, 0
    shell.shadowed.append({})
    try:
        yield
    finally:
        shell.restore(shell.shadowed.pop())
        shell.arguments, shell.loops = before
        if trap is not None:
            shell.traps.setdefault("ERR", trap)


def _run_text(shell: Shell, text: str) -> int:
    first_line, shell.first_line = shell.first_line, None
    try:
        return _run_all(shell, parse(text))
    finally:
        shell.first_line = first_line


def _spring(shell: Shell, signal: str) -> None:
    if (handler := shell.traps.pop(signal, None)) is not None:
        status, line = shell.status, shell.trace.line
        _run_text(shell, handler)
        shell.status, shell.trace.line, shell.traps[signal] = status, line, handler
