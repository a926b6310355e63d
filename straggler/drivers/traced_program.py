"""The process that runs a program: counts its SQL statements, and dies before the chosen one."""

import os
import signal
import sqlite3
import sqlite3.dbapi2
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection as Pipe
from pathlib import Path
from typing import Any

from straggler.core.records import Observation
from straggler.core.steps import Run
from straggler.drivers.protocol import CutShort
from straggler.drivers.python_answer import load_function, problem_from
from straggler.drivers.specs import ProgramSpec

Trace = Callable[[str], object]


def run_traced(spec: ProgramSpec, path: Path, step: Run, parent: Pipe) -> None:
    statements = 0

    def before(statement: str) -> None:
        nonlocal statements
        statements += 1
        if statements == step.kill_before:
            parent.send(Observation(statements=statements, killed_before=statement))
            _die()

    _trace_every_connection(before)
    problem = None
    try:
        function = load_function(spec.source, spec.function, ["path", *spec.parameters])
        function(str(path), *(step.vars[name] for name in spec.parameters))
    except CutShort as stop:
        parent.send(stop.problem)
        return
    except BaseException as error:
        problem = problem_from(error)
    parent.send(Observation(problem, statements=statements))
    # What the program has not committed by the time it returns does not count.
    _die()


def _die() -> None:
    """No handler, `finally` block or destructor runs after this."""
    try:
        sys.stdout.flush()
    finally:
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def _trace_every_connection(before: Trace) -> None:
    plain_connect, plain_connection = sqlite3.connect, sqlite3.Connection

    class Traced(sqlite3.Connection):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            # Killing a process loses nothing that the system has been given, so skip the waits.
            if not self.in_transaction:
                plain_connection.execute(self, "pragma synchronous = off")
            self.set_trace_callback(None)

        def set_trace_callback(self, own: Trace | None, /) -> None:
            """The answer's own tracing is called after ours, and does not replace it."""
            super().set_trace_callback(lambda sql: (before(sql), own and own(sql)))

    def connect(*arguments: Any, factory: Any = Traced, **options: Any) -> Any:
        return plain_connect(*arguments, factory=factory, **options)

    for module in (sqlite3, sqlite3.dbapi2):
        vars(module).update(connect=connect, Connection=Traced)
