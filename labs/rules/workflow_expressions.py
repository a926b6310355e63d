"""Reads GitHub's `${{ }}` expressions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

STATUS_FUNCTIONS = ("always", "cancelled", "failure", "success")
MOST_TOKENS = 200
DEEPEST = 50

_ARGUMENTS = {
    **dict.fromkeys(["always", "cancelled"], range(1)),
    **dict.fromkeys(["failure", "success"], range(256)),
    **dict.fromkeys(["contains", "startswith", "endswith"], range(2, 3)),
    **dict.fromkeys(["tojson", "fromjson"], range(1, 2)),
    **dict.fromkeys(["format", "hashfiles"], range(1, 256)),
    "join": range(1, 3),
    "case": range(3, 256, 2),
}
_STRING = r"'(?:[^']|'')*'"
_NUMBER = r"0x[0-9a-fA-F]{1,15}|[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_NAME = r"[A-Za-z_][\w-]*"
_TOKEN = re.compile(rf"{_STRING}|{_NUMBER}|{_NAME}|&&|\|\||[=!<>]=|\S")
_EMBEDDED = re.compile(r"\$\{\{((?:'[^']*'|[^'])*?)\}\}")
_LEVELS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="))
_CONSTANTS = {"true": True, "false": False, "null": None, "NaN": float("nan")}


class BadExpression(Exception):
    pass


class LongExpression(Exception):
    """GitHub may well accept it, but it is longer than we follow."""


@dataclass(frozen=True)
class Literal:
    value: str | float | bool | None


@dataclass(frozen=True)
class Context:
    name: str


@dataclass(frozen=True)
class Operation:
    """An operator, a function by its lower-case name, `.` for a property, or `*` for all."""

    name: str
    operands: "tuple[Expression, ...]"


Expression = Literal | Context | Operation


@lru_cache(maxsize=1024)
def template(text: str) -> tuple[str | Expression, ...]:
    """A value's plain stretches and its expressions, in order."""
    parts: list[str | Expression] = []
    at = 0
    while (start := text.find("${{", at)) >= 0:
        if not (found := _EMBEDDED.match(text, start)):
            raise BadExpression("`${{`, or a quote inside it, is never closed")
        parts += [text[at:start], _Parser(found[1]).whole()]
        at = found.end()
    return tuple(part for part in [*parts, text[at:]] if part != "")


def condition(text: str) -> tuple[str | Expression, ...]:
    """An `if` may leave out the braces."""
    return template(text if "${{" in text or not text.strip() else f"${{{{ {text} }}}}")


def parts_of(expression: str | Expression) -> Iterator[Expression]:
    if not isinstance(expression, str):
        yield expression
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from parts_of(operand)


def contexts_in(*expressions: str | Expression) -> set[str]:
    parts = (part for each in expressions for part in parts_of(each))
    return {part.name for part in parts if isinstance(part, Context)}


def functions_in(*expressions: str | Expression) -> set[str]:
    parts = (part for each in expressions for part in parts_of(each))
    return {part.name for part in parts if isinstance(part, Operation)} & _ARGUMENTS.keys()


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(text)
        self._depth = 0
        if len(self._tokens) > MOST_TOKENS:
            raise LongExpression

    def whole(self) -> Expression:
        expression = self._binary()
        if self._tokens:
            raise self._unexpected()
        return expression

    def _binary(self, level: int = 0) -> Expression:
        if level == len(_LEVELS):
            return self._unary()
        left = self._binary(level + 1)
        while sign := self._take(*_LEVELS[level]):
            left = Operation(sign, (left, self._binary(level + 1)))
        return left

    def _unary(self) -> Expression:
        self._depth += 1
        if self._depth > DEEPEST:
            raise LongExpression
        value = Operation("!", (self._unary(),)) if self._take("!") else self._primary()
        while opener := self._take(".", "["):
            if self._take("*"):
                value = Operation("*", (value,))
            else:
                key = Literal(self._name()) if opener == "." else self._binary()
                value = Operation(".", (value, key))
            if opener == "[":
                self._expect("]")
        self._depth -= 1
        return value

    def _primary(self) -> Expression:
        if self._take("("):
            inner = self._binary()
            self._expect(")")
            return inner
        token = self._tokens[0] if self._tokens else ""
        if re.fullmatch(_STRING, token):
            return Literal(self._tokens.pop(0)[1:-1].replace("''", "'"))
        if re.fullmatch(_NUMBER, token):
            del self._tokens[0]
            return Literal(float(int(token, 16) if "x" in token else token))
        name = self._name()
        if self._take("("):
            return self._call(name)
        return Literal(_CONSTANTS[name]) if name in _CONSTANTS else Context(name.lower())

    def _call(self, name: str) -> Expression:
        operands: list[Expression] = []
        while not self._take(")"):
            if operands:
                self._expect(",")
            operands.append(self._binary())
        if name.lower() not in _ARGUMENTS:
            raise BadExpression(f"there is no function `{name}`")
        if len(operands) not in _ARGUMENTS[name.lower()]:
            raise BadExpression(f"`{name}` has the wrong number of arguments")
        return Operation(name.lower(), tuple(operands))

    def _name(self) -> str:
        if not self._tokens or not re.fullmatch(_NAME, self._tokens[0]):
            raise self._unexpected()
        return self._tokens.pop(0)

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop(0) if self._tokens and self._tokens[0] in wanted else ""

    def _expect(self, wanted: str) -> None:
        if not self._take(wanted):
            raise self._unexpected()

    def _unexpected(self) -> BadExpression:
        if not self._tokens:
            return BadExpression("the expression ends too soon")
        advice = ". Text in an expression takes single quotes" * (self._tokens[0] == '"')
        return BadExpression(f"the expression cannot have `{self._tokens[0]}` there{advice}")
