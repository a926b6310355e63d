"""Makes small changes to a solution, each of which may make it wrong."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass


@dataclass(frozen=True)
class Mutant:
    change: str
    """The same for as long as the changed code is, so that it can be listed in a file."""
    source: str


_OPERATORS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.RShift: [ast.LShift],
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_NARROWING = {"filter", "where", "withWatermark", "dropDuplicatesWithinWatermark", "as_teardown"}
_LENGTH_OF_TIME = re.compile(r"(\d+) (seconds?|minutes?|hours?)")


def python_mutants(source: str) -> Iterator[Mutant]:
    tree = ast.parse(source)
    conditions = {id(each.test) for each in ast.walk(tree) if isinstance(each, ast.If | ast.IfExp)}
    for each in ast.walk(tree):
        conditions |= set(map(id, each.ifs)) if isinstance(each, ast.comprehension) else set()
    lines = source.encode().splitlines(keepends=True)
    for node in ast.walk(tree):
        if not isinstance(node, ast.expr) or node.end_lineno is None:
            continue
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = b"".join(
            [lines[node.end_lineno - 1][node.end_col_offset :], *lines[node.end_lineno :]]
        )
        variants = [
            *map(ast.unparse, _variants(node)),
            *["True", "False"] * (id(node) in conditions),
        ]
        for variant in variants:
            changed = f"{before.decode()}({variant}){after.decode()}"
            line = lines[node.lineno - 1].decode().strip()
            yield Mutant(f"{ast.unparse(node)} -> {variant}, in {line}", changed)
        if isinstance(node, ast.Constant) and _LOOKS_LIKE_SQL.match(str(node.value)):
            for inner in sql_mutants(str(node.value)):
                yield Mutant(inner.change, f"{before.decode()}{inner.source!r}{after.decode()}")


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
        case ast.BoolOp():
            for place in range(len(node.values)):
                yield ast.BoolOp(node.op, [*node.values[:place], *node.values[place + 1 :]])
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
        case ast.Call(func=ast.Name(id="sorted")):
            yield ast.parse(f"{ast.unparse(node)}[::-1]", mode="eval").body
            yield ast.Call(ast.Name("list"), node.args, [])
        case ast.Lambda(body=ast.Tuple(elts=parts)):
            for place in range(len(parts)):
                yield ast.Lambda(node.args, ast.Tuple([*parts[:place], *parts[place + 1 :]]))


_LOOKS_LIKE_SQL = re.compile(
    r"\s*(select|insert|delete|update|create)\s|\s*[\w.]+ (<|<=|=|>=|>|between) ", re.IGNORECASE
)
_SQL_SWAPS = {
    "<=": ["<", ">="],
    ">=": [">", "<="],
    "<": ["<=", ">"],
    ">": [">=", "<"],
    "=": ["<>", ">=", "<="],
    "<>": ["="],
    "!=": ["="],
    "+": ["-"],
    "-": ["+"],
    "is distinct from": ["<>"],
    "is not distinct from": ["="],
    "is null": ["is not null"],
    "is not null": ["is null"],
    "not": [""],
    "or": ["and"],
    "desc": ["asc"],
    "asc": ["desc"],
    "min": ["max"],
    "max": ["min"],
    "arg_max": ["arg_min"],
    "distinct": [""],
    "union all": ["union"],
    "union": ["union all"],
    "left join": ["inner join"],
    "full join": ["left join", "right join"],
    "full outer join": ["left join", "right join"],
    "inner join": ["left join"],
    "is_incremental()": ["false"],
}
_TOKEN = re.compile(
    r"--[^\n]*|\{#.*?#\}|'[^']*'|"
    + "|".join(
        rf"\b{re.escape(each)}(?!\w)" if each[0].isalpha() else rf"(?<=\s){re.escape(each)}(?=\s)"
        for each in sorted(_SQL_SWAPS, key=len, reverse=True)
    )
    + r"|\{\{|\}\}|\{%|%\}|\w+|\S",
    re.IGNORECASE | re.DOTALL,
)
_BEGINS_CONDITION = {"where", "and", "or", "on", "when", "having", "qualify"}
_ENDS_CONDITION = _BEGINS_CONDITION | {
    *("then", "group", "order", "union", "union all", "limit", "join", "as", "else", "end"),
    *("left join", "inner join", "full join", "full outer join", "cross", "{%", '"', ",", ";"),
}


def sql_mutants(source: str) -> Iterator[Mutant]:
    """By tokens, since no parser reads SQL and its Jinja together."""
    tokens = [each for each in _TOKEN.finditer(source) if not each[0].startswith(("--", "{#"))]
    words = [each[0].lower() for each in tokens]

    def replaced(first: int, last: int, text: str) -> Mutant:
        start, end = tokens[first].start(), tokens[last].end()
        line = source[source.rfind("\n", 0, start) + 1 :].partition("\n")[0].strip()
        old = " ".join(source[start:end].split())
        return Mutant(
            f"{old} -> {text or 'nothing'}, in {line}", source[:start] + text + source[end:]
        )

    joining_between = set()
    for place, word in enumerate(words):
        # An `=` without spaces names an argument, and one after `set` assigns.
        assigns = not source[tokens[place].start() - 1].isspace() or words[place - 2] == "set"
        for other in _SQL_SWAPS.get(word, []) if word[0].isalpha() or not assigns else []:
            yield replaced(place, place, other)
        if word.isdigit():
            yield replaced(place, place, str(int(word) + 1))
        if word == "between":
            joining = words.index("and", place)
            joining_between.add(joining)
            yield replaced(joining, joining, "+ 1 and")
            yield replaced(joining, joining, "- 1 and")
            yield replaced(joining, joining, "and -1 +")
            yield replaced(joining, joining, "and 1 +")
        if word in _BEGINS_CONDITION and place not in joining_between:
            dropped = "false" if word in ("or", "when") else "true"
            yield replaced(place + 1, _end_of_condition(words, place + 1), dropped)


def _end_of_condition(words: list[str], start: int) -> int:
    depth, in_between = 0, False
    for place in range(start, len(words)):
        word = words[place]
        depth += (word in ("(", "{{", "case")) - (
            word in (")", "}}") or (word == "end" and depth > 0)
        )
        if depth < 0:
            return place - 1
        if depth == 0 and word == "between":
            in_between = True
        elif depth == 0 and word == "and" and in_between:
            in_between = False
        elif depth == 0 and word in _ENDS_CONDITION and place > start:
            return place - 1
    return len(words) - 1
