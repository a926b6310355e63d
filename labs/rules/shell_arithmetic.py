"""Works out the sums of a script, such as a count of tries. None stands for an unknown number."""

import ast
import operator
import re
from collections.abc import Callable

from rules.shell_state import Shell
from rules.shell_syntax import Unreadable
from rules.shell_text import UNKNOWN

LONGEST_SUM = 200
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,8})")
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_OPERATORS: dict[type[ast.AST], Callable[[int, int], int | None]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    # For negative numbers, Python's rules for these three are not the shell's.
    ast.Div: lambda left, right: left // right if left >= 0 < right else None,
    ast.Mod: lambda left, right: left % right if left >= 0 < right else None,
    ast.Pow: lambda left, right: left**right if left >= 0 <= right < 64 else None,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def calculate(shell: Shell, text: str) -> int | None:
    """`text` has had its variables and substitutions filled in."""
    text = text.strip()
    if found := re.fullmatch(rf"({_NAME})([+-])\2", text):
        before = _variable(shell, found[1])
        calculate(shell, f"{found[1]} {found[2]}= 1")
        return before
    if found := re.fullmatch(rf"([+-])\1({_NAME})", text):
        return calculate(shell, f"{found[2]} {found[1]}= 1")
    if found := re.fullmatch(rf"({_NAME}) *([-+*]?)=(?!=)([^,]+)", text):
        name, sign, rest = found.groups()
        value = _expression(shell, f"{name} {sign} ({rest})" if sign else rest)
        shell.variables[name] = as_text(value)
        return value
    return _expression(shell, text)


def as_text(value: int | None) -> str:
    return UNKNOWN if value is None else str(value)


def _expression(shell: Shell, text: str) -> int | None:
    if re.search(r"(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--", text) or len(text) > LONGEST_SUM:
        raise Unreadable("this arithmetic")
    if not re.fullmatch(r"[\w\s()<>=!%*/+-]+", text, re.ASCII) or re.search(r"\d[a-zA-Z_]", text):
        return None
    try:
        return _value(shell, ast.parse(text.strip(), mode="eval").body)
    except SyntaxError:
        return None


def _value(shell: Shell, node: ast.expr) -> int | None:
    match node:
        case ast.Constant():
            return _number(str(node.value))
        case ast.Name():
            return _variable(shell, node.id)
        case ast.BinOp(first, sign, second) | ast.Compare(first, [sign], [second]):
            left, right = _value(shell, first), _value(shell, second)
            if left is not None and right is not None and type(sign) in _OPERATORS:
                result = _OPERATORS[type(sign)](left, right)
                return None if result is None else _number(str(int(result)))
    return None


def _variable(shell: Shell, name: str) -> int | None:
    value = shell.value_of(name)
    if value is None and "nounset" in shell.options:
        raise Unreadable(f"arithmetic with `{name}`, which may not be set")
    return _number(value or "0")


def _number(text: str) -> int | None:
    return int(text) if _NUMBER.fullmatch(text) else None
