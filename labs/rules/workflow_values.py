"""Works out an expression's value. Text with unknown stretches stands for what we cannot know."""

import json
import math
import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rules import workflow_expressions as expressions
from rules.shell_text import SECRET, UNKNOWN, are_equal, derived, is_empty, is_vague, shown
from rules.shell_trace import TooInvolved, Trace
from rules.workflow_expressions import Context, Expression, Literal, Operation

LONGEST_TEXT = 200_000
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Open(dict[str, Any]):
    """A context that holds more than we know of."""

    def __init__(self, known: Mapping[str, Any], otherwise: Any = UNKNOWN) -> None:
        super().__init__(known)
        self.otherwise = otherwise


class _Filtered(list[Any]):
    """The result of `.*`, whose properties are those of its items."""


@dataclass(frozen=True)
class Scope:
    trace: Trace
    contexts: Mapping[str, Any]
    statuses: Mapping[str, bool | None] = field(default_factory=dict)
    """What `success()`, `failure()` and `cancelled()` give."""
    source: str = ""

    def adding(self, **contexts: Any) -> "Scope":
        return replace(self, contexts={**self.contexts, **contexts})

    def value(self, written: Any) -> Any:
        """A value from the file, with the expressions in it worked out."""
        if isinstance(written, dict):
            return {key: self.value(item) for key, item in written.items()}
        if isinstance(written, list):
            return [self.value(item) for item in written]
        if not isinstance(written, str):
            return written
        return replace(self, source=written)._joined(expressions.template(written))

    def text(self, written: Any) -> str:
        return text_of(self.value(written))

    def is_true(self, written: Any) -> bool:
        return replace(self, source=str(written))._truth(self.value(written), None)

    def allows(self, written: Any) -> bool:
        """An `if`. Without a status function, it starts with an unwritten `success() &&`."""
        scope = replace(self, source=text_of(written))
        parts = expressions.condition(scope.source)
        has_status = expressions.functions_in(*parts) & set(expressions.STATUS_FUNCTIONS)
        if not has_status and not scope._decide(self.statuses["success"], None):
            return False
        meant = [part for part in parts if not isinstance(part, str) or part.strip()]
        if len(meant) == 1 < len(parts):
            # Space around the braces may make it text, and any text is true.
            return scope._truth(scope._joined(tuple(meant)), None) or scope._decide(None, None)
        return not parts or scope._truth(scope._joined(parts), None)

    def _joined(self, parts: tuple[str | Expression, ...]) -> Any:
        values = [part if isinstance(part, str) else self._evaluate(part) for part in parts]
        text = _bounded("".join(self.trace.carry(text_of(value)) for value in values))
        return values[0] if len(values) == 1 else text

    def _evaluate(self, expression: Expression) -> Any:
        self.trace.spend()
        match expression:
            case Literal():
                return expression.value
            case Context():
                return self.contexts.get(expression.name, UNKNOWN)
            case Operation("&&" | "||" as sign, (left, right)):
                value = self._evaluate(left)
                return (
                    self._evaluate(right) if self._truth(value, left) == (sign == "&&") else value
                )
            case Operation("!", (inner,)):
                return not self._truth(self._evaluate(inner), inner)
            case Operation(name, operands) if name in expressions.STATUS_FUNCTIONS:
                known = None if operands else self.statuses.get(name)
                return name == "always" or self._decide(known, None)
        return self._apply(expression, [self._evaluate(each) for each in expression.operands])

    def _apply(self, operation: Operation, values: list[Any]) -> Any:
        match operation.name, values:
            case ".", [owner, key]:
                return _property(owner, key)
            case "*", [dict() as owner] if not isinstance(owner, Open):
                return _Filtered(owner.values())
            case "*", [list() as owner]:
                return _Filtered(owner)
            case "==" | "!=" as sign, [left, right]:
                asked = Operation("==", operation.operands)
                return self._decide(_equal(left, right), asked) == (sign == "==")
            case "contains", [list() as items, wanted]:
                return any(self._decide(_equal(item, wanted), None) for item in items)
            case "contains" | "startswith" | "endswith" as name, [whole, piece]:
                return self._decide(_has(name, text_of(whole), text_of(piece)), operation)
            case sign, [left, right] if sign in _ORDERINGS:
                return self._decide(_ordered(sign, left, right), operation)
            case "case", _:
                pairs = zip(values[:-1:2], values[1::2], strict=True)
                return next((then for when, then in pairs if self._truth(when, None)), values[-1])
        return _converted(operation.name, values)

    def _truth(self, value: Any, expression: Expression | None) -> bool:
        if isinstance(value, str):
            return not self._decide(is_empty(value), expression)
        return isinstance(value, dict | list) or (bool(value) and value == value)

    def _decide(self, known: bool | None, expression: Expression | None) -> bool:
        if known is not None:
            return known
        # These two are the same all through a run, so one question has one answer.
        lasting = expression and expressions.contexts_in(expression) <= {"github", "vars"}
        embedded = re.search(r"\$\{\{.*\}\}", self.source)
        question = f"what `{shown(embedded[0] if embedded else self.source)}` comes to"
        return self.trace.decide(None, question, expression if lasting else None)


def text_of(value: Any) -> str:
    if isinstance(value, dict | list):
        return "Object" if isinstance(value, dict) else "Array"
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: ""}[value]
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _bounded(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise TooInvolved
    return text


def _property(owner: Any, key: Any) -> Any:
    if isinstance(owner, _Filtered):
        return _Filtered(_property(item, key) for item in owner)
    if isinstance(owner, str):
        return derived(owner) if is_vague(owner) else None
    if is_vague(name := text_of(key).lower()):
        return SECRET if getattr(owner, "otherwise", None) == SECRET else UNKNOWN
    if isinstance(owner, list):
        owner = {str(place): item for place, item in enumerate(owner)}
    if not isinstance(owner, dict):
        return None
    found = (item for each, item in owner.items() if each.lower() == name)
    return owner.get(text_of(key), next(found, getattr(owner, "otherwise", None)))


def _number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, dict | list) else float(value or 0)
    except (ValueError, OverflowError):
        return math.nan


def _equal(left: Any, right: Any) -> bool | None:
    """Text is compared without its case, and values of different types as numbers."""
    if isinstance(left, str) and isinstance(right, str):
        return are_equal(left.lower(), right.lower())
    return None if is_vague(text_of(left) + text_of(right)) else _number(left) == _number(right)


def _ordered(sign: str, left: Any, right: Any) -> bool | None:
    if is_vague(text_of(left) + text_of(right)):
        return None
    if isinstance(left, str) and isinstance(right, str):
        return bool(_ORDERINGS[sign](left.upper(), right.upper()))
    return bool(_ORDERINGS[sign](_number(left), _number(right)))


def _has(function: str, whole: str, piece: str) -> bool | None:
    whole, piece = whole.lower(), piece.lower()
    found = piece in whole if function == "contains" else getattr(whole, function)(piece)
    return None if is_vague(piece) or (is_vague(whole) and not found) else bool(found)


def _converted(function: str, values: list[Any]) -> Any:
    match function, values:
        case "format", [str() as form, *given]:
            fills = {f"{{{place}}}": text_of(each) for place, each in enumerate(given)}
            fills |= {"{{": "{", "}}": "}"}
            pieces = re.split(r"(\{\{|\}\}|\{\d+\})", form)
            if sum(len(fills.get(piece, piece)) for piece in pieces) > LONGEST_TEXT:
                raise TooInvolved
            return "".join(fills.get(piece, piece) for piece in pieces)
        case "join", [list() as items, *rest]:
            return _bounded((text_of(rest[0])[:100] if rest else ",").join(map(text_of, items)))
        case "fromjson", [given] if not is_vague(text_of(given)):
            try:
                return json.loads(text_of(given))
            except (ValueError, RecursionError):
                return UNKNOWN
        case "tojson", [given]:
            unknown = given.otherwise if isinstance(given, Open) else ""
            return _bounded(json.dumps(given, ensure_ascii=False, indent=2) + text_of(unknown))
    whole = [[each, getattr(each, "otherwise", "")] for each in values]
    return derived(json.dumps(whole, ensure_ascii=False))
