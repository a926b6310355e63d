"""Applies a case's steps to the input tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from straggler.core.steps import Deliver, Drop, InputChange, Replace, Row
from straggler.drivers.dbt.database import Database
from straggler.drivers.specs import Columns
from straggler.drivers.sql_text import column_list, quoted


@dataclass(frozen=True)
class InputTable:
    catalog: str
    schema: str
    name: str
    columns: Columns

    @property
    def relation(self) -> str:
        return quoted(self.catalog, self.schema, self.name)


class Inputs:
    """The inputs of one case. They start empty."""

    def __init__(self, database: Database, tables: Mapping[str, InputTable]) -> None:
        self._database = database
        self._tables = dict(tables)
        self._gone: set[str] = set()
        for table in tables.values():
            self._create(table)

    def apply(self, step: InputChange) -> None:
        table = self._tables[step.input]
        if isinstance(step, Replace) or step.input in self._gone:
            self._create(table)
            self._gone.discard(step.input)
        match step:
            case Deliver() | Replace():
                self._insert(table, step.rows)
            case Drop():
                self._database.change(f"drop table {table.relation}")
                self._gone.add(step.input)

    def _create(self, table: InputTable) -> None:
        self._database.change(
            f"create schema if not exists {quoted(table.catalog, table.schema)};"
            f"create or replace table {table.relation} ({column_list(table.columns)})"
        )

    def _insert(self, table: InputTable, rows: Sequence[Row]) -> None:
        if rows:
            one_row = f"({', '.join('?' * len(table.columns))})"
            self._database.change(
                f"insert into {table.relation} values {', '.join([one_row] * len(rows))}",
                [row[column] for row in rows for column in table.columns],
            )
