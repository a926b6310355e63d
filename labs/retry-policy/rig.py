"""Gives an answer a scripted call and a virtual clock, and notes what it does with them.

The answer runs in a thread. One that would never end is left waiting there, since any exception
that was raised to stop it could be caught.
"""

import ast
import builtins
import math
import reprlib
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, NoReturn

SPARE_TRIES = 3
MOST_CLOCK_USES = 300_000
"""Enough to wait out the longest limit a second at a time."""
SLIPS = (
    ArithmeticError,
    AttributeError,
    ImportError,
    LookupError,
    MemoryError,
    NameError,
    RecursionError,
    SystemExit,
    TypeError,
    ValueError,
)
"""Errors that an answer raises by accident. These are shown with their line."""


class Job:
    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self.log: dict[str, str] = {}
        self.slip: BaseException | None = None
        self.over = threading.Event()
        self._arguments = arguments
        self._elapsed: float = 0
        self._clock_uses = 0
        self._tries = 0
        self._errors: dict[int, BaseException] = {}

    def now(self) -> float:
        self._use_clock()
        # Like a real clock, it does not start at zero.
        return 5000 + self._elapsed

    def sleep(self, seconds: float) -> None:
        self._use_clock()
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self._elapsed += seconds

    def call(self, timeout: float | None = None) -> Any:
        if self.over.is_set() or self._tries > self._arguments["retries"] + SPARE_TRIES:
            self._abandon("never: it goes on trying")
        script = self._arguments["script"]
        entry = script[min(self._tries, len(script) - 1)]
        takes = math.inf if entry["then"] == "hang" else entry["seconds"]
        allowed = math.inf if timeout is None else max(timeout, 0)
        self._tries += 1
        name, began = f"try {self._tries}", self._time()
        if takes == allowed == math.inf:
            self.log[name] = f"from {began} s, with no timeout"
            self._abandon("never: the call is stuck")
        self._elapsed += min(takes, allowed)
        self.log[name] = f"{began}..{self._time()} s"
        verb, what = ("raise TimeoutError" if takes > allowed else entry["then"]).split()
        if verb == "return":
            return ast.literal_eval(what)
        self._errors[self._tries] = getattr(builtins, what)(f"{name} failed")
        raise self._errors[self._tries]

    def run(self, function: Callable[..., Any]) -> None:
        clock = SimpleNamespace(now=self.now, sleep=self.sleep)
        policy = [self._arguments[name] for name in ("retries", "wait", "timeout", "limit")]
        try:
            ending = f"returns {reprlib.repr(function(self.call, clock, *policy))}"
        except BaseException as error:
            kind = type(error).__name__
            tries = [number for number, raised in self._errors.items() if raised is error]
            ending = f"raises the {kind} of try {tries[0]}" if tries else f"raises a new {kind}"
            if not tries and isinstance(error, SLIPS):
                self.slip = error
        self._end(f"{ending} at {self._time()} s")

    def _time(self) -> str:
        return f"{self._elapsed:.3f}".rstrip("0").rstrip(".")

    def _use_clock(self) -> None:
        self._clock_uses += 1
        if self._clock_uses > MOST_CLOCK_USES:
            self._abandon("never: it goes on waiting")

    def _end(self, ending: str) -> None:
        self.log.setdefault("end", ending)
        self.over.set()

    def _abandon(self, ending: str) -> NoReturn:
        self._end(ending)
        while True:
            threading.Event().wait()


def call(function: Callable[..., Any], arguments: Mapping[str, Any]) -> dict[str, str]:
    job = Job(arguments)
    with _time_of(job):
        threading.Thread(target=job.run, args=(function,), daemon=True).start()
        job.over.wait()
    if job.slip:
        raise job.slip
    return job.log


@contextmanager
def _time_of(job: Job) -> Iterator[None]:
    """Put the `time` module on the job's clock too, for tenacity and for `from time import`."""
    virtual = {
        id(time.sleep): job.sleep,
        **{id(real): job.now for real in (time.monotonic, time.perf_counter, time.time)},
    }
    swapped = [
        (names, name, real)
        for names in (vars(time), vars(sys.modules["answer"]))
        for name, real in names.items()
        if id(real) in virtual
    ]
    for names, name, real in swapped:
        names[name] = virtual[id(real)]
    try:
        yield
    finally:
        for names, name, real in swapped:
            names[name] = real
