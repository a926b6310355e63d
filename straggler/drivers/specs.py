"""What a worker is asked to open. A spec never holds an expected result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from straggler.drivers.sql_text import quoted

Columns = Mapping[str, str]
"""Column names and their SQL types, in order."""

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    """What one action may use. Time is CPU time, so that a busy machine changes no verdict."""

    cpu_seconds: float
    waiting_seconds: float
    """Time spent neither computing nor queueing for a core: asleep, or blocked."""
    memory_bytes: int = 1000 * MEGABYTE
    printed_bytes: int = 50 * MEGABYTE


@dataclass(frozen=True)
class InputTable:
    catalog: str
    schema: str
    name: str
    columns: Columns

    @property
    def relation(self) -> str:
        return quoted(self.catalog, self.schema, self.name)


@dataclass(frozen=True)
class Spec:
    driver: ClassVar[str]
    """The class that opens it, as `module:name`. It is imported in the worker only."""
    limits: ClassVar[Limits]
    most_workers: ClassVar[int | None] = None
    """Set where starting the engine twice would cost more than it saves."""
    shares_worker: ClassVar[bool] = True
    """Whether a worker that has run another kind of spec may be used, and the other way round."""
    sees_environment: ClassVar[bool] = False
    """Whether the worker gets the user's environment variables. A lab's answer never does."""

    @property
    def runs_python(self) -> bool:
        """Whether users' code runs in the worker itself, and so may leave it changed."""
        return False


@dataclass(frozen=True)
class FunctionSpec(Spec):
    driver = "straggler.drivers.function:FunctionDriver"
    limits = Limits(cpu_seconds=3, waiting_seconds=3)

    source: str
    function: str
    parameters: Sequence[str]
    rig: str = ""
    """Python that defines `call(function, arguments)`, to give the function more than data."""

    @property
    def runs_python(self) -> bool:
        return True


@dataclass(frozen=True)
class EngineSpec(Spec):
    """An answer that another engine reads or runs, with all that its `lab.yml` gives."""

    source: str
    function: str
    parameters: Sequence[str]
    inputs: Mapping[str, Columns]
    outputs: Mapping[str, Columns]
    settings: Mapping[str, Any]
    rig: str
    """The lab's `rig.py`, if it has one. Each driver says what it defines."""

    @property
    def runs_python(self) -> bool:
        return True


@dataclass(frozen=True)
class Outside:
    """A service that a program calls, and that cannot join its transaction."""

    parameter: str
    tables: Sequence[str]
    """The inputs and outputs that the service keeps, out of the program's reach."""
    source: str
    """Python. Each public function is a call, and takes the service's database first."""


@dataclass(frozen=True)
class ProgramSpec(Spec):
    driver = "straggler.drivers.program:ProgramDriver"
    # SQLite waits five seconds for a lock, and its error says more than ours would.
    limits = Limits(cpu_seconds=3, waiting_seconds=7)
    # It forks for every run, which is three times as slow in a worker that has imported dbt.
    shares_worker = False

    source: str
    function: str
    parameters: Sequence[str]
    inputs: Mapping[str, Columns]
    outputs: Mapping[str, Columns]
    outside: Outside | None = None


@dataclass(frozen=True)
class ModelSpec(Spec):
    driver = "straggler.drivers.dbt.model:ModelDriver"
    limits = Limits(cpu_seconds=8, waiting_seconds=5)

    source: str
    name: str
    suffix: str
    inputs: Mapping[str, Columns]

    @property
    def runs_python(self) -> bool:
        return self.suffix == ".py"


@dataclass(frozen=True)
class ProjectSpec(Spec):
    driver = "straggler.drivers.dbt.user_project:ProjectDriver"
    limits = Limits(cpu_seconds=120, waiting_seconds=60, memory_bytes=4000 * MEGABYTE)
    sees_environment = True

    folder: Path
    vars: Mapping[str, Any]
    started_in: Path
    """The user's working directory, where a relative path to a sample may start."""
    profile_folders: Sequence[Path]
