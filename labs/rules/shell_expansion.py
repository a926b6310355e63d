"""Turns the words of a command into its arguments."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from glob import escape

from rules.shell_arithmetic import as_text, calculate
from rules.shell_state import Exit, Shell
from rules.shell_syntax import (
    Arithmetic,
    Parameter,
    Part,
    Substitution,
    Text,
    Unreadable,
    Word,
    literal,
)
from rules.shell_text import UNKNOWN, are_equal, derived, is_empty, is_vague

LONGEST_TEXT = 100_000
_PATTERN = re.compile(r"[*?]|\{(?=[^{}]*\})[^{}]*(,|\.\.)[^{}]*\}|\[[^][]+\]")


def text_of(shell: Shell, word: Word) -> str:
    """The word as one piece, as in an assignment."""
    text = "".join(shell.trace.carry(_value(shell, part)) for part in word)
    if len(text) > LONGEST_TEXT:
        raise Unreadable("text this long")
    return text


def pattern_of(shell: Shell, word: Word) -> str:
    """The word as one piece, with whatever a wildcard could match left unknown."""
    values = ((text_of(shell, [part]), part.quoted) for part in word)
    return "".join(text if quoted else _PATTERN.sub(UNKNOWN, text) for text, quoted in values)


def matches(shell: Shell, text: str, word: Word) -> bool | None:
    """Whether the text fits a pattern of `case`. None when that is not known."""
    values = [(text_of(shell, [part]), part.quoted) for part in word]
    pattern = "".join(escape(value) if quoted else value for value, quoted in values)
    if pattern == "*":
        return True
    if any(re.search(r"\\|\[[\^[]", value) for value, quoted in values if not quoted):
        return None
    if not is_vague(text + pattern):
        return fnmatchcase(text, pattern)
    return are_equal(text, pattern) if pattern == escape(pattern) else None


def fields_of(shell: Shell, words: Sequence[Word]) -> list[str]:
    fields = [field for word in words for field in _fields(shell, word)]
    shell.trace.spend(len(fields) // 20)
    return fields


def _fields(shell: Shell, word: Word) -> list[str]:
    match [part for part in word if part != Text("", True)]:
        case [Parameter(name, True, "")] if name == "@" or name.endswith("[@]"):
            return list(shell.arguments) if name == "@" else shell.items_of(name[:-3])
    if any(isinstance(part, Parameter) and "[@]" in part.name and part.quoted for part in word):
        raise Unreadable("an array inside other text")
    counting = re.fullmatch(r"\{([0-9])\.\.([0-9]{1,2})\}", literal(word) or "")
    if counting and not word[0].quoted and int(counting[1]) <= int(counting[2]):
        return [str(each) for each in range(int(counting[1]), int(counting[2]) + 1)]
    separators = shell.variables.get("IFS", " \t\n")
    fields: list[str | None] = [None]
    for part in word:
        pieces = [pattern_of(shell, [part])]
        if not part.quoted and not isinstance(part, Text) and separators:
            if separators.strip():
                raise Unreadable("words that are split by `IFS`")
            pieces = re.split(f"[{separators}]+", pieces[0])
        for place, piece in enumerate(pieces):
            if place:
                fields.append(None)
            if piece or part.quoted:
                fields[-1] = (fields[-1] or "") + piece
    return [field for field in fields if field is not None]


def _value(shell: Shell, part: Part) -> str:
    match part:
        case Text():
            return part.text
        case Parameter():
            return _parameter(shell, part)
        case Substitution():
            return _output(shell, part)
        case Arithmetic():
            return as_text(calculate(shell, text_of(shell, part.text)))


def _output(shell: Shell, substitution: Substitution) -> str:
    printed: list[str] = []
    inner, line = shell.fork(), shell.trace.line
    inner.out = shell.trace.collector(printed)
    if shell.is_bash:
        inner.options.discard("errexit")
    else:
        inner.tested = False
    shell.substituted = shell.run(inner, substitution.body)
    if shell.is_bash:
        shell.status = shell.substituted
    shell.finished |= inner.finished
    shell.trace.line = line
    return "".join(printed).rstrip("\n")


def _parameter(shell: Shell, parameter: Parameter) -> str:
    value, operator = _lookup(shell, parameter.name), parameter.operator
    if operator.lstrip(":") not in ("-", "=", "+", "?"):
        if value is None and "nounset" in shell.options:
            # The runner or an action may have set a name in capitals.
            is_set = None if parameter.name.isupper() else False
            if not shell.trace.decide(is_set, f"whether `${parameter.name}` is set"):
                raise Exit(1)
        if operator == "length":
            return UNKNOWN
        if operator:
            text_of(shell, parameter.operand)
            return derived(value or "")
        return value or ""
    lacking = value is None
    if value is not None and (operator.startswith(":") or value == UNKNOWN):
        lacking = shell.trace.decide(is_empty(value), f"whether `${parameter.name}` is set")
    if operator.endswith("+"):
        return "" if lacking else text_of(shell, parameter.operand)
    if not lacking:
        return value or ""
    if operator.endswith("?"):
        raise Exit(1)
    value = text_of(shell, parameter.operand)
    if operator.endswith("="):
        shell.variables[parameter.name] = value
    return value


def _lookup(shell: Shell, name: str) -> str | None:
    if name.startswith("PIPESTATUS"):
        place = int(name[-2]) if name.endswith("]") else 0
        return str(shell.statuses[place]) if place < len(shell.statuses) else None
    if name.isdigit() and name != "0":
        return shell.arguments[int(name) - 1] if int(name) <= len(shell.arguments) else None
    joined = " ".join(shell.arguments)
    special = {"?": str(shell.status), "#": str(len(shell.arguments)), "@": joined, "*": joined}
    if name in special:
        return special[name]
    if name.endswith("[@]"):
        return " ".join(shell.items_of(name[:-3]))
    return shell.value_of(name)
