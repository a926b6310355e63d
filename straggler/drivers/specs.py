"""What a worker is asked to open. A spec never holds an expected result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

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
class Spec:
    driver: ClassVar[str]
    """The class that opens it, as `module:name`. It is imported in the worker only."""
    limits: ClassVar[Limits]

    @property
    def runs_python(self) -> bool:
        """Whether users' code runs in the worker itself, and so may leave it changed."""
        return False


@dataclass(frozen=True)
class FunctionSpec(Spec):
    driver = "straggler.drivers.function:FunctionDriver"
    limits = Limits(cpu_seconds=2, waiting_seconds=3)

    source: str
    function: str
    parameters: Sequence[str]

    @property
    def runs_python(self) -> bool:
        return True


@dataclass(frozen=True)
class ProgramSpec(Spec):
    driver = "straggler.drivers.program:ProgramDriver"
    # SQLite waits five seconds for a lock, and its error says more than ours would.
    limits = Limits(cpu_seconds=3, waiting_seconds=7)

    source: str
    function: str
    parameters: Sequence[str]
    inputs: Mapping[str, Columns]
    outputs: Mapping[str, Columns]


@dataclass(frozen=True)
class ModelSpec(Spec):
    driver = "straggler.drivers.dbt.model:ModelDriver"
    limits = Limits(cpu_seconds=5, waiting_seconds=5)

    source: str
    name: str
    suffix: str
    inputs: Mapping[str, Columns]

    @property
    def runs_python(self) -> bool:
        return self.suffix == ".py"
