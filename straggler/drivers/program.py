"""Runs a Python program on an SQLite file, in a process of its own that may be killed."""

import multiprocessing
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from straggler.core.records import Observation, Problem
from straggler.core.steps import Deliver, Replace, Run, Step
from straggler.core.tables import Table
from straggler.drivers.protocol import CutShort, left_early
from straggler.drivers.python_answer import check_syntax
from straggler.drivers.specs import ProgramSpec
from straggler.drivers.sql_text import column_list, quoted
from straggler.drivers.traced_program import run_traced

# Forking is ten times as quick, but is not safe with the system's SQLite on macOS.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


class ProgramDriver:
    def __init__(self, spec: ProgramSpec, folder: Path, start_method: str = START_METHOD) -> None:
        self._spec = spec
        self._processes = multiprocessing.get_context(start_method)

    def perform(self, steps: Sequence[Step], folder: Path, replay: bool) -> Iterator[Observation]:
        check_syntax(self._spec.source)
        path = folder / "state.db"
        with _connect(path) as database, database:
            for name, columns in {**self._spec.inputs, **self._spec.outputs}.items():
                database.execute(f"create table {quoted(name)} ({column_list(columns)})")
        for step in steps:
            if isinstance(step, Run):
                yield self._observe(path, step)
            else:
                assert isinstance(step, Deliver | Replace), f"A program cannot perform {step}"
                self._load(path, step)

    def _load(self, path: Path, step: Deliver | Replace) -> None:
        table = Table.of(self._spec.inputs[step.input], step.rows)
        marks = ", ".join("?" * len(table.columns))
        try:
            with _connect(path) as database, database:
                if isinstance(step, Replace):
                    database.execute(f"delete from {quoted(step.input)}")
                database.executemany(
                    f"insert into {quoted(step.input)} values ({marks})", table.rows
                )
        except sqlite3.Error as error:
            message = f"The answer left `{step.input}` unable to take new rows: {error}."
            raise CutShort(Problem(message)) from None

    def _observe(self, path: Path, step: Run) -> Observation:
        before = _read(path, list(self._spec.inputs))
        seen = self._run(path, step)
        after = _read(path, [*self._spec.inputs, *self._spec.outputs])
        return replace(
            seen,
            tables={name: after[name] for name in self._spec.outputs},
            changed_inputs=tuple(
                name for name, table in before.items() if _contents(table) != _contents(after[name])
            ),
        )

    def _run(self, path: Path, step: Run) -> Observation:
        receiver, sender = self._processes.Pipe(duplex=False)
        process = self._processes.Process(  # type: ignore[attr-defined]
            target=run_traced, args=(self._spec, path, step, sender)
        )
        process.start()
        sender.close()
        with receiver:
            try:
                outcome: Observation | Problem | None = receiver.recv()
            except EOFError:
                outcome = None
        process.join()
        if not isinstance(outcome, Observation):
            raise CutShort(outcome or Problem(f"The answer {left_early(process.exitcode)}"))
        return outcome


def _connect(path: Path) -> closing[sqlite3.Connection]:
    database = sqlite3.connect(path, isolation_level="DEFERRED")
    database.execute("pragma synchronous = off")
    return closing(database)


def _read(path: Path, names: Sequence[str]) -> dict[str, Table | None]:
    """Reopening the file is what rolls back a killed program's transaction."""
    tables: dict[str, Table | None] = dict.fromkeys(names)
    try:
        with _connect(path) as database:
            present = database.execute("select lower(name) from sqlite_master").fetchall()
            for name in names:
                if (name,) in present:
                    cursor = database.execute(f"select * from {quoted(name)}")
                    columns = tuple(column[0] for column in cursor.description)
                    tables[name] = Table(columns, tuple(cursor))
    except sqlite3.Error as error:
        raise CutShort(Problem(f"The answer left the database unreadable: {error}.")) from None
    return tables


def _contents(table: Table | None) -> object:
    return table and (table.columns, Counter(table.rows))
