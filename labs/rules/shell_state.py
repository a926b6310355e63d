"""One shell process, as it is imagined, and the machine that it runs on."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from rules.shell_syntax import Node, Script
from rules.shell_text import UNKNOWN
from rules.shell_trace import Trace

Sink = Callable[[str], None]


class Exit(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class Return(Exit):
    pass


class Break(Exception):
    pass


class Continue(Exception):
    pass


@dataclass
class Machine:
    """What the steps of a job share."""

    trace: Trace
    assigned: frozenset[str] = frozenset()
    """Variables that the job's scripts set, so that they are known to start unset."""
    files: dict[str, str] = field(default_factory=dict)

    def read(self, path: str) -> str:
        return self.files.get(posixpath.normpath(path), UNKNOWN)

    def open(self, path: str, append: bool) -> Sink:
        name = posixpath.normpath(path)
        if posixpath.basename(name) in ("load.py", "dashboard.py", "dbt", "python"):
            self.trace.lose_sight(f"what `{name}` does once it has been rewritten")
        self.files[name] = self.read(name) if append else ""

        def write(text: str) -> None:
            self.files[name] = self.trace.carry(self.files[name] + text)

        return write


@dataclass
class Shell:
    machine: Machine
    run: Callable[["Shell", Script], int]
    """The interpreter, for the commands and substitutions that run scripts of their own."""
    variables: dict[str, str]
    exported: set[str]
    finished: set[int]
    """The attempts that this process has waited for."""
    out: Sink
    err: Sink
    input: str = ""
    tracing_to: Sink | None = None
    first_line: int | None = None
    """Where the script starts in the file, if its lines are the file's lines."""
    is_bash: bool = True
    options: set[str] = field(default_factory=set)
    arguments: Sequence[str] = ()
    status: int = 0
    statuses: Sequence[int] = (0,)
    substituted: int = 0
    """The status of the current command's last substitution."""
    tested: bool = False
    """Whether something looks at the status, which turns `-e` off."""
    in_condition: bool = False
    loops: int = 0
    arrays: dict[str, Sequence[str]] = field(default_factory=dict)
    """The items after the first, which is the variable of the same name."""
    functions: dict[str, Node] = field(default_factory=dict)
    shadowed: list[dict[str, str | None]] = field(default_factory=list)
    """For each function being run, what its local variables hide."""
    traps: dict[str, str] = field(default_factory=dict)
    jobs: dict[str, tuple[int, set[int]]] = field(default_factory=dict)

    @property
    def trace(self) -> Trace:
        return self.machine.trace

    @property
    def environment(self) -> dict[str, str]:
        return {name: text for name, text in self.variables.items() if name in self.exported}

    def value_of(self, name: str) -> str | None:
        return self.variables.get(name, None if name in self.machine.assigned else UNKNOWN)

    def items_of(self, name: str) -> list[str]:
        first = self.value_of(name)
        return [] if first is None else [first, *self.arrays.get(name, ())]

    def set_items(self, name: str, items: Sequence[str]) -> None:
        self.restore({name: items[0] if items else None})
        self.arrays[name] = items[1:]
        self.machine.assigned |= {name}

    def reach(self, line: int) -> None:
        if self.first_line is not None:
            self.trace.line = self.first_line + line

    def fork(self) -> "Shell":
        inherits = "errtrace" in self.options and "ERR" in self.traps
        return replace(
            self,
            variables=dict(self.variables),
            exported=set(self.exported),
            finished=set(self.finished),
            options=set(self.options),
            arrays=dict(self.arrays),
            functions=dict(self.functions),
            shadowed=[dict(each) for each in self.shadowed],
            traps={"ERR": self.traps["ERR"]} if inherits else {},
            jobs={},
            loops=0,
        )

    def restore(self, values: dict[str, str | None]) -> None:
        for name, value in values.items():
            if value is None:
                self.variables.pop(name, None)
            else:
                self.variables[name] = value

    def echo_command(self, words: Sequence[str]) -> None:
        if "xtrace" in self.options:
            (self.tracing_to or self.err)(f"+ {' '.join(words)}\n")
