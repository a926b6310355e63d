"""What one imagined run of a workflow did, and a way to imagine every run that it could have."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from rules.shell_text import PERHAPS_SECRET, SECRET

COMMANDS = ("python load.py", "dbt build", "dbt source freshness", "python dashboard.py")
MOST_PATHS = 256
MOST_WORK = 30_000

Result = TypeVar("Result")


class TooInvolved(Exception):
    """There are more ways through the workflow, or longer ones, than we follow."""


@dataclass(frozen=True)
class Remark:
    text: str
    line: int


@dataclass(frozen=True)
class Attempt:
    """One run of one of the four commands."""

    command: str
    line: int
    job: str
    status: int
    after: frozenset[int]
    """The attempts, by number, that are sure to have ended when this one starts."""


@dataclass
class Trace:
    outcomes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """A command's exit status at each try. The last repeats, and a command not named succeeds."""
    answers: list[bool] = field(default_factory=list)
    work: int = 0
    line: int = 1
    job: str = ""
    attempts: list[Attempt] = field(default_factory=list)
    questions: list[Remark] = field(default_factory=list)
    unseen: list[tuple[int, str, Remark]] = field(default_factory=list)
    """Code that could do anything: how many attempts came before it, its job, and what it is."""
    doubts: list[Remark] = field(default_factory=list)
    """What stands in the way of a pass, but cannot excuse a fault."""
    near_misses: dict[str, Remark] = field(default_factory=dict)
    """Why a command that is in the file did not count."""
    mentions: dict[str, Remark] = field(default_factory=dict)
    """Where a command's name is printed, which explains its absence only if nothing else does."""
    leaks: dict[str, Remark] = field(default_factory=dict)
    """Where each mark of a secret first reached the log."""
    failed_at: Remark | None = None
    _remembered: dict[Hashable, bool] = field(default_factory=dict)

    def decide(self, known: bool | None, question: str, key: Hashable = None) -> bool:
        """What is not known is answered one way on this path, and the other way on another."""
        if known is not None:
            return known
        if key is not None and key in self._remembered:
            return self._remembered[key]
        if len(self.questions) == len(self.answers):
            self.answers.append(True)
        self._remembered[key] = self.answers[len(self.questions)]
        self.questions.append(Remark(question, self.line))
        return self._remembered[key]

    def spend(self, work: int = 1) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise TooInvolved

    def carry(self, text: str) -> str:
        """Long text counts as work, so that a script cannot fill our memory by doubling it."""
        self.spend(len(text) // 500)
        return text

    def collector(self, pieces: list[str]) -> Callable[[str], None]:
        return lambda text: pieces.append(self.carry(text))

    def attempt(self, command: str, finished: set[int]) -> int:
        statuses = self.outcomes.get(command, [0])
        tries = sum(each.command == command for each in self.attempts)
        status = statuses[min(tries, len(statuses) - 1)]
        self.spend(len(self.attempts))
        self.attempts.append(Attempt(command, self.line, self.job, status, frozenset(finished)))
        finished.add(len(self.attempts) - 1)
        return status

    def lose_sight(self, why: str) -> None:
        self.unseen.append((len(self.attempts), self.job, Remark(why, self.line)))

    def doubt(self, why: str) -> None:
        self.doubts.append(Remark(why, self.line))

    def miss(self, command: str, why: str) -> None:
        self.near_misses.setdefault(command, Remark(why, self.line))

    def mention(self, command: str) -> None:
        self.mentions.setdefault(command, Remark("This line only prints its name.", self.line))

    def log(self, text: str) -> None:
        for line in self.carry(text).splitlines():
            for mark in (SECRET, PERHAPS_SECRET):
                # The runner takes such a line as an order, and does not show it.
                if mark in line and not line.startswith("::add-mask::"):
                    self.leaks.setdefault(mark, Remark(line, self.line))


def every_path(
    follow: Callable[[Trace], Result], outcomes: Mapping[str, Sequence[int]] | None = None
) -> Iterator[tuple[Trace, Result]]:
    """Calls `follow` once for each way of answering its questions. Raises TooInvolved."""
    answers: list[bool] = []
    work = 0
    for _ in range(MOST_PATHS):
        trace = Trace(outcomes or {}, answers, work)
        yield trace, follow(trace)
        answers, work = list(trace.answers), trace.work
        while answers and not answers[-1]:
            answers.pop()
        if not answers:
            return
        answers[-1] = False
    raise TooInvolved
