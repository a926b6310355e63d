"""Sends a command's input and output where its redirections say."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.shell_expansion import text_of
from rules.shell_state import Shell, Sink
from rules.shell_syntax import Command, Redirected, Redirection, Unreadable, literal
from rules.shell_text import PERHAPS_SECRET, SECRET, is_vague

SUMMARY_FILE = "/runner/step-summary"


@contextmanager
def redirect(shell: Shell, node: Redirected) -> Iterator[None]:
    shell.reach(node.line)
    before = shell.input, shell.out, shell.err
    for redirection in node.redirections:
        _apply(shell, redirection)
    words = [literal(word) for word in node.body.words] if isinstance(node.body, Command) else None
    if words is not None:
        # `set -x` shows a command before its own redirections take hold.
        shell.tracing_to = before[2]
    try:
        yield
    finally:
        shell.tracing_to = None
        if words != ["exec"]:
            shell.input, shell.out, shell.err = before


def sink_for(shell: Shell, path: str, append: bool) -> Sink:
    named: dict[str, Sink] = {
        "/dev/null": lambda text: None,
        **dict.fromkeys(["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"], shell.out),
        **dict.fromkeys(["/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"], shell.err),
        SUMMARY_FILE: shell.trace.log,
    }
    if path in named:
        return named[path]
    if path.startswith(("/dev/", "/proc/")) or is_vague(path.rpartition("/")[2][-1:]):
        return lambda text: shell.trace.log(text.replace(SECRET, PERHAPS_SECRET))
    return shell.machine.open(path, append)


def _apply(shell: Shell, redirection: Redirection) -> None:
    stream, operator = redirection.stream, redirection.operator
    target = text_of(shell, redirection.target)
    if operator.startswith("<") and stream in ("", "0"):
        given = {"<": shell.machine.read(target), "<<<": target + "\n"}
        shell.input = given.get(operator, target)
        return
    if operator.startswith("<") or stream not in ("", "1", "2", "&"):
        raise Unreadable("this redirection")
    if operator != ">&":
        sink = sink_for(shell, target, append=operator == ">>")
    elif target in ("1", "2"):
        sink = shell.out if target == "1" else shell.err
    else:
        raise Unreadable("this redirection")
    if stream != "2":
        shell.out = sink
    if stream in ("2", "&"):
        shell.err = sink
