"""Draws the values of rows: whole sample rows where it can, so that filters and joins match."""

import re
import uuid
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Any

from straggler.check.column_roles import is_identifier, means_deleted
from straggler.check.history import Offset
from straggler.check.probes import Probes
from straggler.check.promises import InputPromise
from straggler.check.stamps import is_time, stamps_of
from straggler.core.durations import DAY
from straggler.core.steps import Row

_INTEGER_BITS = {"TINYINT": 7, "SMALLINT": 15, "INTEGER": 31, "INT": 31}
_NUMERIC = re.compile(r"U?\w*INT(EGER)?|FLOAT|REAL|DOUBLE|(DECIMAL|NUMERIC)(\(.*\))?", re.I)
_STRUCTURED_TEXT = re.compile(r"[-\d.]+|[\[{].*|[0-9a-f-]{36}", re.DOTALL)


def is_numeric(kind: str) -> bool:
    return bool(_NUMERIC.fullmatch(kind))


def as_number(number: Decimal, kind: str) -> Any:
    """The number as a column of this type holds it, or None if it does not fit."""
    kind = kind.upper()
    if "INT" in kind:
        lowest = 0 if kind.startswith("U") else -(2 ** _INTEGER_BITS.get(kind, 62))
        return (
            int(number) if lowest <= number < 2 ** _INTEGER_BITS.get(kind.lstrip("U"), 62) else None
        )
    if digits := re.search(r"\((\d+)\s*(?:,\s*(\d+))?", kind):
        scale = int(digits[2] or 0)
        fits = abs(number) < 10 ** (int(digits[1]) - scale)
        return round(number, min(scale, 9)) if fits else None
    return number if kind.startswith(("DECIMAL", "NUMERIC")) else float(number)


def made_up(column: str, kind: str, number: int) -> Any:
    """The column's Nth made-up value, rising with N, or None for a type that we cannot make."""
    kind = kind.upper()
    if is_numeric(kind):
        return as_number(Decimal(number), kind)
    if kind in ("VARCHAR", "TEXT", "STRING") or kind.startswith("VARCHAR("):
        return f"{column[:12].lower()}_{number}"
    if kind.startswith("TIMESTAMP"):
        return datetime(2024, 1, 1, 12) + number * DAY
    return {
        "BOOLEAN": number % 2 == 0,
        "DATE": date(2024, 1, 1) + number * DAY,
        "UUID": str(uuid.UUID(int=number)),
        "JSON": f'{{"n": {number}}}',
    }.get(kind)


def needing(kind: str, column: str, number: int) -> Any:
    """A value that a narrower type would not hold."""
    if kind.upper() in ("BIGINT", "HUGEINT"):
        return 2**40 + number
    if is_numeric(kind) and "INT" not in kind.upper():
        return as_number(number + Decimal("0.7531"), kind)
    return made_up(column, kind, number)


class Stock:
    """All the values that one input's columns may take. It is made once for a model."""

    def __init__(
        self, promise: InputPromise, probes: Probes, lookups: Mapping[str, InputPromise]
    ) -> None:
        self.promise = promise
        self._probes = probes
        self._base = next(
            (c for c in (promise.event_time, promise.changed_at, promise.arrival) if c), ""
        )
        self._offset_columns = [
            name
            for name in promise.drawn
            if is_time(promise.sample, name) and self._base in promise.stamps
        ]
        self.rows = [self._template(row) for row in promise.sample.rows] or [{}]
        self.values = {name: self._values_of(name, lookups) for name in promise.drawn}
        self.allowed = {name: set(values) for name, values in self.values.items()}

    @cached_property
    def probed(self) -> dict[str, list[Any]]:
        """Values that the SQL compares a column with, and those on either side of a number."""
        promise = self.promise
        spoken_for = {*promise.key, *promise.links, *promise.unique, *self._offset_columns}
        found = {name: self._probed(name) for name in promise.drawn if name not in spoken_for}
        return {name: values for name, values in found.items() if values}

    @cached_property
    def required(self) -> dict[str, list[Any]]:
        found = {
            name: [value for value in values if value in self._probes.required[name.lower()]]
            for name, values in self.probed.items()
        }
        return {name: values for name, values in found.items() if values}

    def fresh(self, column: str, number: int) -> Any:
        """The column's Nth distinct value: the sample's while they last."""
        values, kind = self.values[column], self.promise.sample.columns[column]
        if number < len(values):
            return values[number]
        more, last = number - len(values) + 1, values[-1]
        if isinstance(last, Offset):
            return Offset(last.by + more * DAY)
        if is_numeric(kind):
            return as_number(Decimal(str(last)) + more, kind) or last
        if kind == "VARCHAR" and not re.fullmatch(r"[0-9a-f-]{36}", last):
            return f"{last}{more}"
        return made_up(column, "UUID" if kind == "VARCHAR" else kind, number) or last

    def is_measure(self, column: str) -> bool:
        promise = self.promise
        plain = column not in (*promise.key, *promise.links, *promise.unique)
        return plain and is_numeric(promise.sample.columns[column]) and not is_identifier(column)

    def _template(self, row: Row) -> Row:
        template = {name: row[name] for name in self.promise.drawn}
        for name in self._offset_columns:
            stamps = stamps_of(self.promise.sample, name)
            base = self.promise.stamps[self._base].read(row[self._base])
            time = stamps and stamps.read(row[name])
            if stamps and time and base and 1900 < time.year < 2200:
                template[name] = Offset(time - stamps.floor(base))
        return template

    def _values_of(self, column: str, lookups: Mapping[str, InputPromise]) -> list[Any]:
        promise = self.promise
        found = {row.get(column) for row in self.rows} - {None, promise.tombstone.get(column)}
        if (link := promise.links.get(column)) and link.input in lookups:
            known = {row[link.column] for row in lookups[link.input].sample.rows} - {None}
            spelt = set(map(str, known))
            found = {value for value in found if str(value) in spelt} or known
        if found:
            return sorted(found, key=lambda v: (isinstance(v, Offset), getattr(v, "by", v)))
        if column in promise.always_null:
            return [None]
        made = [made_up(column, promise.sample.columns[column], number) for number in (1, 2, 3)]
        return [value for value in made if value != promise.tombstone.get(column)] or [None]

    def _probed(self, column: str) -> list[Any]:
        promise, kind = self.promise, self.promise.sample.columns[column]
        structured = (_STRUCTURED_TEXT.fullmatch(str(value)) for value in self.values[column])
        is_free_text = kind == "VARCHAR" and not all(structured)
        found: list[Any] = []
        for literal in sorted(self._probes.literals.get(column.lower(), ()), key=str):
            if isinstance(literal, Decimal) and is_numeric(kind):
                found += [as_number(literal + step, kind) for step in (-1, 0, 1)]
            elif isinstance(literal, str) and is_free_text and not means_deleted(literal):
                found.append(literal)
        if set(self.values[column]) <= {0, 1} and is_numeric(kind):
            found = []  # A flag, for which 2 and -1 mean nothing.
        accepted = promise.accepted.get(column)
        return [
            value
            for value in found
            if value not in (None, promise.tombstone.get(column))
            and (not accepted or str(value) in map(str, accepted))
        ]


class Palette:
    """The few values that one history uses, so that its rows often share a group."""

    def __init__(self, stock: Stock, rng: Random, variety: int, nulls: bool) -> None:
        self._stock, self._rng = stock, rng
        self._templates = [rng.choice(stock.rows)]
        while len(self._templates) < variety:
            self._templates.append(rng.choice(self._related_rows() or stock.rows))
        self._probing = {name: rng.choice((0, 0, 0.3)) for name in stock.probed}
        # Half the histories aim at every filter at once, which few rows of a sample may pass.
        aiming = rng.random() < 0.5
        self._pinned = {
            name: rng.choice(values) for name, values in stock.required.items() if aiming
        }
        nullable = [name for name in stock.promise.nullable if name in stock.values]
        self._blanking = rng.sample(nullable, min(len(nullable), 2)) if nulls else []
        if nulls:
            self._blanking += [name for name in nullable if name in stock.promise.key]

    def row(self) -> dict[str, Any]:
        template = self._rng.choice(self._templates)
        return {name: self._value(name, template) for name in self._stock.values}

    def other(self, column: str, than: Any) -> Any:
        """Another value for the column, if it has one."""
        for _ in range(5):
            rows = self._rng.choice([self._templates, self._stock.rows])
            if (value := self._value(column, self._rng.choice(rows))) != than:
                return value
        values = self._stock.values[column]
        return self._rng.choice([value for value in values if value != than] or [than])

    def _value(self, column: str, template: Row) -> Any:
        stock, rng = self._stock, self._rng
        if column in self._blanking and rng.random() < 0.5:
            return None
        if rng.random() < self._probing.get(column, 0):
            return rng.choice(stock.probed[column])
        if column in self._pinned and rng.random() < 0.9:
            return self._pinned[column]
        value = template.get(column)
        if value is None and column in stock.promise.nullable and column in template:
            return None
        if stock.is_measure(column) or value not in stock.allowed[column]:
            return rng.choice(stock.values[column])
        return value

    def _related_rows(self) -> Sequence[Row]:
        columns = [name for name in self._stock.values if not self._stock.is_measure(name)]
        if not columns or self._rng.random() < 0.4:
            return []
        column, first = self._rng.choice(columns), self._templates[0]
        rows = self._stock.rows[:500]
        return [row for row in rows if row is not first and row.get(column) == first.get(column)]
