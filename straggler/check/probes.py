"""Reads compiled SQL for the intervals, truncations and literals worth probing on both sides.

It only steers the search. SQL that sqlglot cannot read gives fewer probes, never another verdict.
"""

import contextlib
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache

import sqlglot
from sqlglot import exp

from straggler.core.durations import DAY, HOUR, LONGEST, MINUTE, SECOND, ZERO

UNITS = {
    "second": SECOND,
    "minute": MINUTE,
    "hour": HOUR,
    "day": DAY,
    "week": 7 * DAY,
    "month": 30 * DAY,
    "quarter": 91 * DAY,
    "year": 365 * DAY,
}
_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between, exp.Like)
_DBT_ASKING = re.compile(
    r"information_schema|duckdb_\w+\(|\(describe |^\s*(begin|commit)\s*$", re.I
)
_READS_CLOCK = re.compile(
    r"\b(current_(date|timestamp|localtimestamp)|localtimestamp|(now|today|ago|\w+_timestamp)\s*\()",
    re.IGNORECASE,
)
_INTERVAL = re.compile(r"interval[\s('-]+(\d{1,5})[\s)']*([a-z]+)", re.IGNORECASE)
_COMMENTS = re.compile(r"/\*.*?\*/|--[^\n]*", re.DOTALL)

logging.getLogger("sqlglot").setLevel(logging.ERROR)


@dataclass
class Probes:
    intervals: set[timedelta] = field(default_factory=set)
    periods: set[str] = field(default_factory=set)
    """The units that times are truncated to."""
    dates: set[datetime] = field(default_factory=set)
    """Dates that a column is compared with."""
    fallback_dates: set[datetime] = field(default_factory=set)
    """Dates that stand in for an empty table's watermark. No row is meant to be older."""
    literals: defaultdict[str, set[str | Decimal]] = field(default_factory=lambda: defaultdict(set))
    required: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Of those literals, the text that a column is asked to equal, and not to differ from."""
    joins: set[tuple[str, str]] = field(default_factory=set)
    compared: set[str] = field(default_factory=set)
    """Columns that are compared by order, as a watermark is."""
    mentioned: set[str] = field(default_factory=set)
    grouped: set[str] = field(default_factory=set)
    reads_clock: bool = False
    has_windows: bool = False
    """Whether a row's result depends on its neighbours in time."""


@lru_cache(maxsize=1000)
def parse(sql: str) -> tuple[exp.Expr, ...]:
    try:
        return tuple(tree for tree in sqlglot.parse(sql, read="duckdb") if tree)
    except (sqlglot.errors.SqlglotError, RecursionError):
        return ()


def find_probes(statements: Iterable[str]) -> Probes:
    texts = [sql for sql in dict.fromkeys(statements) if not _DBT_ASKING.search(sql)]
    trees = [tree for sql in texts for tree in parse(sql)]
    probes = Probes(reads_clock=any(_READS_CLOCK.search(_COMMENTS.sub("", sql)) for sql in texts))
    aliases: defaultdict[str, set[str]] = defaultdict(set)
    for alias in (alias for tree in trees for alias in tree.find_all(exp.Alias)):
        if not alias.find(exp.RowNumber, exp.Rank, exp.DenseRank, exp.Count):
            aliases[alias.alias.lower()] |= set(_columns(alias.this))

    def origins(node: exp.Expr) -> set[str]:
        names = set(_columns(node))
        for _ in range(4):
            names |= {origin for name in names for origin in aliases.get(name, ())}
        return names

    for tree in trees:
        probes.mentioned |= set(_columns(tree))
        windows = list(tree.find_all(exp.Window))
        groups = [part for each in windows for part in each.args.get("partition_by") or []]
        probes.grouped |= {
            name for each in [*groups, *tree.find_all(exp.Group)] for name in origins(each)
        }
        probes.has_windows |= any(not isinstance(each.this, exp.RowNumber) for each in windows)
        for node in tree.walk():
            _note_times(node, probes)
            if isinstance(node, _COMPARISONS):
                _note_comparison(node, origins(node), probes)
            if isinstance(node, exp.EQ):
                sides = [origins(side) for side in (node.this, node.expression)]
                probes.joins |= {(one, other) for one in sides[0] for other in sides[1]}
            if isinstance(node, exp.Join):
                for column in node.args.get("using") or []:
                    names = origins(exp.column(column.name))
                    probes.joins |= {(one, other) for one in names for other in names}
    # Strategies write statements that sqlglot cannot read, and those hold incremental_predicates.
    for amount, word in _INTERVAL.findall(" ".join(texts)):
        if unit := _unit(word):
            probes.intervals.add(int(amount) * UNITS[unit])
    probes.intervals = {each for each in probes.intervals if ZERO < each < LONGEST / 10}
    return probes


def _columns(node: exp.Expr) -> Iterator[str]:
    return (column.name.lower() for column in node.find_all(exp.Column))


def _unit(written: str) -> str | None:
    text = written.lower().strip("'\" ")
    return next((unit for unit in UNITS if text and unit.startswith(text.rstrip("s") or "s")), None)


def _unit_of(node: exp.Expr) -> str | None:
    return _unit(node.text("unit"))


def _number(node: exp.Expr | None) -> Decimal | None:
    while isinstance(node, exp.Paren | exp.Cast):
        node = node.this
    if isinstance(node, exp.Neg):
        inner = _number(node.this)
        return None if inner is None else -inner
    if isinstance(node, exp.Mul):
        left, right = _number(node.this), _number(node.expression)
        return None if left is None or right is None else left * right
    if isinstance(node, exp.Literal) and re.fullmatch(r"-?\d{1,15}(\.\d+)?", node.name):
        return Decimal(node.name)
    return None


def _note_times(node: exp.Expr, probes: Probes) -> None:
    def note(amount: Decimal | None, unit: str | None) -> None:
        if amount is not None and unit and abs(amount) < LONGEST / UNITS[unit]:
            probes.intervals.add(float(abs(amount)) * UNITS[unit])

    if isinstance(node, exp.Interval):
        note(_number(node.this), _unit_of(node))
    elif isinstance(node, exp.Mul) and (interval := node.find(exp.Interval)):
        note(_number(node.this) or _number(node.expression), _unit_of(interval))
    elif isinstance(node, exp.Add | exp.Sub):
        # In DuckDB a date minus a number is that many days earlier.
        note(_number(node.expression), "day")
    elif isinstance(node, exp.Func) and (
        named := re.match(r"to_(\w+)s\(", node.sql("duckdb").lower())
    ):
        note(_number(node.find(exp.Literal)), _unit(named[1]))
    elif isinstance(node, exp.DateTrunc | exp.TimestampTrunc | exp.Extract):
        probes.periods.add(_unit_of(node) or _unit(node.name) or "day")
    elif isinstance(node, exp.Month | exp.Year | exp.Week | exp.Quarter | exp.LastDay):
        probes.periods.add(_unit(node.key) or "month")
    elif isinstance(node, exp.TimeToStr) and "%d" not in node.text("format"):
        probes.periods.add("month")
    elif isinstance(node, exp.Coalesce):
        probes.fallback_dates |= {date for each in node.expressions for date in _dates(each)}

    if isinstance(node, _COMPARISONS):
        amount = _number(node.args.get("expression")) or _number(node.this)
        if difference := node.find(exp.DateDiff, exp.TimestampDiff):
            note(amount, _unit_of(difference))
        elif "epoch" in node.sql("duckdb").lower():
            note(amount, "second")
            note(amount, "minute")


def _note_comparison(node: exp.Expr, columns: set[str], probes: Probes) -> None:
    if isinstance(node, exp.GT | exp.GTE | exp.LT | exp.LTE | exp.Between):
        probes.compared |= columns
    for side in node.iter_expressions():
        while isinstance(side, exp.Paren | exp.Cast):
            side = side.this
        found: set[str | Decimal] = set()
        if dates := _dates(side) if isinstance(side, exp.Literal) else []:
            probes.dates.update(dates)
        elif side.is_string:
            found = {side.name.replace("%", "") if isinstance(node, exp.Like) else side.name}
        elif (number := _number(side)) is not None:
            found = {number}
        for column in columns:
            probes.literals[column] |= found
            if not isinstance(node, exp.NEQ) and not isinstance(node.parent, exp.Not):
                probes.required[column] |= {each for each in found if isinstance(each, str)}


def _dates(node: exp.Expr) -> list[datetime]:
    found = []
    for literal in node.find_all(exp.Literal):
        if re.match(r"\d{4}-\d\d-\d\d", literal.name):
            with contextlib.suppress(ValueError):
                found.append(datetime.fromisoformat(literal.name).replace(tzinfo=None))
    return found
