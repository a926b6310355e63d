"""Makes small changes to a Python solution, each of which may make it wrong."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy

from benchmarks.mutating_sql import Mutant, looks_like_sql, sql_mutants

_OPERATORS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.RShift: [ast.LShift],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_NARROWING = {"filter", "where", "withWatermark", "dropDuplicatesWithinWatermark", "as_teardown"}
_LENGTH_OF_TIME = re.compile(r"(\d+) (seconds?|minutes?|hours?)")


def python_mutants(source: str) -> Iterator[Mutant]:
    nodes = list(ast.walk(ast.parse(source)))
    conditions = {each.test for each in nodes if isinstance(each, ast.If | ast.IfExp)}
    conditions |= {
        test for each in nodes if isinstance(each, ast.comprehension) for test in each.ifs
    }
    # The wording of an error is not graded.
    messages = {part for each in nodes if isinstance(each, ast.Raise) for part in ast.walk(each)}
    pieces = {piece for each in nodes if isinstance(each, ast.JoinedStr) for piece in each.values}
    lines = source.encode().splitlines(keepends=True)

    def replaced(node: ast.expr | ast.stmt, text: str) -> str:
        last = node.end_lineno or node.lineno
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = b"".join([lines[last - 1][node.end_col_offset :], *lines[last:]])
        return before.decode() + text + after.decode()

    for node in nodes:
        if not isinstance(node, ast.expr | ast.stmt) or node in messages or node in pieces:
            continue
        line = lines[node.lineno - 1].decode().strip()
        if isinstance(node, ast.stmt):
            for text in _statement_variants(node):
                yield Mutant(f"{ast.unparse(node)} -> {text}", replaced(node, text))
            continue
        for text in [*map(ast.unparse, _variants(node)), *["True", "False"] * (node in conditions)]:
            yield Mutant(f"{ast.unparse(node)} -> {text}, in {line}", replaced(node, f"({text})"))
        for change, string in _sql_variants(node):
            yield Mutant(change, replaced(node, f"({ast.unparse(string)})"))


def _statement_variants(node: ast.stmt) -> Iterator[str]:
    match node:
        case ast.Continue():
            yield "break"
        case ast.Expr(value=ast.Call() | ast.BinOp()) | ast.AugAssign() | ast.Delete():
            yield "pass"


def _sql_variants(node: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Constant(value=str(text)) if looks_like_sql(text):
            yield from ((each.change, ast.Constant(each.source)) for each in sql_mutants(text))
        case ast.JoinedStr(values=[ast.Constant(value=str(text)), *_]) if looks_like_sql(text):
            # Each field stands in the SQL as a name, and is put back afterwards.
            fields = {f"field_{n}_": each for n, each in enumerate(node.values)}
            sql = "".join(
                str(each.value) if isinstance(each, ast.Constant) else name
                for name, each in fields.items()
            )
            for mutant in sql_mutants(sql):
                parts = re.split(r"(field_\d+_)", mutant.source)
                yield mutant.change, ast.JoinedStr([fields.get(p, ast.Constant(p)) for p in parts])


def _each_left_out(parts: list[ast.expr]) -> Iterator[list[ast.expr]]:
    return ([*parts[:place], *parts[place + 1 :]] for place in range(len(parts)))


def _variants(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.Compare():
            for place, operator in enumerate(node.ops):
                for other in _OPERATORS[type(operator)]:
                    changed = deepcopy(node)
                    changed.ops[place] = other()
                    yield changed
        case ast.BinOp():
            for other in _OPERATORS.get(type(node.op), []):
                yield ast.BinOp(node.left, other(), node.right)
            if isinstance(node.op, ast.Add | ast.Sub):
                yield node.left
        case ast.BoolOp():
            yield from (ast.BoolOp(node.op, rest) for rest in _each_left_out(node.values))
            yield from (ast.BoolOp(other(), node.values) for other in _OPERATORS[type(node.op)])
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=str(text)) if length := _LENGTH_OF_TIME.fullmatch(text):
            yield from (ast.Constant(f"{int(length[1]) + by} {length[2]}") for by in (1, -1))
        case ast.Call(func=ast.Attribute(value=rows, attr=method)) if method in _NARROWING:
            yield rows
        case ast.Call(func=ast.Name(id=name)) if name in _OPPOSITES:
            yield ast.Call(ast.Name(_OPPOSITES[name]), node.args, node.keywords)
            yield from node.args if len(node.args) > 1 else []
        case ast.Call(func=ast.Attribute(attr="sort")):
            backwards = ast.keyword("reverse", ast.Constant(True))
            others = [each for each in node.keywords if each.arg != "reverse"]
            yield ast.Call(node.func, [], [*others, *[backwards] * (others == node.keywords)])
        case ast.Call(func=ast.Name(id="sorted")):
            yield ast.parse(f"{ast.unparse(node)}[::-1]", mode="eval").body
            yield ast.Call(ast.Name("list"), node.args, [])
        case ast.Lambda(body=ast.Tuple(elts=parts)):
            yield from (ast.Lambda(node.args, ast.Tuple(rest)) for rest in _each_left_out(parts))
            for place in range(len(parts) - 1):
                swapped = [*parts[:place], parts[place + 1], parts[place], *parts[place + 2 :]]
                yield ast.Lambda(node.args, ast.Tuple(swapped))
        case ast.Tuple(elts=[ast.Name(id=name), _, *_]) if name.endswith("Error"):
            yield from map(ast.Tuple, _each_left_out(node.elts))
            yield ast.Name("Exception")
        case ast.JoinedStr(values=parts):
            for part, rest in zip(parts, _each_left_out(parts), strict=True):
                if isinstance(part, ast.FormattedValue):
                    yield ast.JoinedStr(rest)
