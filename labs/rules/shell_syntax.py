"""The parts that a shell script is made of. A `line` counts from 0, within the script."""

from collections.abc import Sequence
from dataclasses import dataclass


class Unreadable(Exception):
    """Shell that we do not follow. The message names it."""


class Broken(Unreadable):
    """Shell that bash itself refuses."""


@dataclass(frozen=True)
class Text:
    text: str
    quoted: bool


@dataclass(frozen=True)
class Parameter:
    """`$name`, or `${name<operator>operand}`."""

    name: str
    quoted: bool
    operator: str = ""
    operand: "Word" = ()


@dataclass(frozen=True)
class Substitution:
    body: "Script"
    quoted: bool


@dataclass(frozen=True)
class Arithmetic:
    text: "Word"
    quoted: bool


Part = Text | Parameter | Substitution | Arithmetic
Word = Sequence[Part]


@dataclass
class Redirection:
    stream: str
    operator: str
    target: Word
    """A here-document's text is filled in when its line ends."""


@dataclass(frozen=True)
class Command:
    line: int
    assignments: Sequence[tuple[str, Word]]
    words: Sequence[Word]


@dataclass(frozen=True)
class Redirected:
    line: int
    body: "Node"
    redirections: Sequence[Redirection]


@dataclass(frozen=True)
class Pipeline:
    members: "Script"


@dataclass(frozen=True)
class Negated:
    body: "Node"


@dataclass(frozen=True)
class Chain:
    """`left && right`, or `left || right`."""

    left: "Node"
    operator: str
    right: "Node"


@dataclass(frozen=True)
class Background:
    body: "Node"


@dataclass(frozen=True)
class Group:
    body: "Script"


@dataclass(frozen=True)
class Subshell:
    body: "Script"


@dataclass(frozen=True)
class If:
    condition: "Script"
    then: "Script"
    otherwise: "Script"


@dataclass(frozen=True)
class For:
    line: int
    name: str
    words: Sequence[Word]
    body: "Script"


@dataclass(frozen=True)
class While:
    condition: "Script"
    body: "Script"
    until: bool
    first: "Script" = ()
    step: "Script" = ()
    """With `first`, the other two parts of `for ((first; condition; step))`."""


@dataclass(frozen=True)
class Case:
    line: int
    subject: Word
    arms: Sequence[tuple[Sequence[Word], "Script"]]
    """The patterns of each arm, and its commands."""


@dataclass(frozen=True)
class ArrayAssignment:
    line: int
    name: str
    words: Sequence[Word]


@dataclass(frozen=True)
class Function:
    name: str
    body: "Node"


@dataclass(frozen=True)
class Unread:
    """The rest of a script, from the first line that could not be read."""

    line: int
    why: str
    broken: bool


Simple = Command | ArrayAssignment | Redirected | Function | Unread
Compound = Pipeline | Negated | Chain | Background | Group | Subshell | If | Case | For | While
Node = Simple | Compound
Script = Sequence[Node]


def literal(word: Word) -> str | None:
    """The word's text, if nothing in it is expanded."""
    texts = [part.text for part in word if isinstance(part, Text)]
    return "".join(texts) if len(texts) == len(word) else None
