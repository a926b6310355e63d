"""Reads the words of a shell script: quotes, variables and substitutions."""

import re
from abc import ABC, abstractmethod

from rules.shell_syntax import (
    Arithmetic,
    Broken,
    Parameter,
    Part,
    Script,
    Substitution,
    Text,
    Unreadable,
    Word,
)

WORD_ENDS = " \t\n;&|<>()"
NAME = r"[A-Za-z_][A-Za-z0-9_]*"
SUM = r"(?:[^();]|\((?:[^()]|\([^()]*\))*\))*"
"""The inside of `((…))`, with up to two more levels of parentheses."""


class WordReader(ABC):
    def __init__(self, text: str, first_line: int = 0) -> None:
        self.text = text
        self.at = 0
        self._first_line = first_line

    @abstractmethod
    def substitution(self) -> Script:
        """The commands up to a closing parenthesis."""

    @abstractmethod
    def script(self) -> Script:
        """All the commands."""

    @property
    def line(self) -> int:
        return self._first_line + self.text.count("\n", 0, self.at)

    @property
    def ended(self) -> bool:
        return self.at >= len(self.text)

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern, re.DOTALL).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def word(self, ends: str = WORD_ENDS) -> Word:
        parts: list[Part] = []
        while not self.ended and self.text[self.at] not in ends:
            if self.take(r"\\\n"):
                continue
            if found := self.take(r"\\(.)") or self.take(r"'([^']*)'"):
                parts.append(Text(found[1], quoted=True))
            elif found := self.take(r"\$'((?:[^'\\]|\\[nt'\\])*)'"):
                parts.append(Text(unescaped(found[1]), quoted=True))
            elif self.sees(r"\$['\"]"):
                raise Unreadable("this kind of quoting")
            elif self.sees("'"):
                raise Broken("a quote is never closed")
            elif self.take('"'):
                parts += self.quoted('"')
            else:
                parts.append(self._expansion(quoted=False) or self._text(ends + "'", False))
        return parts

    def quoted(self, closer: str) -> Word:
        """The inside of double quotes or, with no closer, of a here-document."""
        parts: list[Part] = [Text("", quoted=True)]
        while not (self.take(closer) if closer else self.ended):
            if self.ended:
                raise Broken("a quote is never closed")
            if found := self.take(rf"\\([$`\\\n{closer}])"):
                parts.append(Text(found[1].strip("\n"), quoted=True))
            else:
                parts.append(self._expansion(quoted=True) or self._text("", True))
        return parts

    def arithmetic(self, text: str, line: int, quoted: bool) -> Arithmetic:
        return Arithmetic(type(self)(text, line).quoted(""), quoted)

    def _text(self, ends: str, quoted: bool) -> Text:
        found = self.take(rf".[^{re.escape(ends)}\\\"$`]*")
        assert found
        return Text(found[0], quoted)

    def _expansion(self, quoted: bool) -> Part | None:
        line = self.line
        if found := self.take(rf"\$\(\(({SUM})\)\)"):
            return self.arithmetic(found[1], line, quoted)
        if self.sees(r"\$\(\(|\$\["):
            raise Unreadable("this arithmetic")
        if self.take(r"\$\("):
            return Substitution(self.substitution(), quoted)
        if found := self.take(r"`([^`\\]*)`"):
            return Substitution(type(self)(found[1], line).script(), quoted)
        if self.sees("`"):
            raise Unreadable("these backquotes")
        if found := self.take(rf"\$({NAME}|[0-9?!@*#$-])"):
            return Parameter(found[1], quoted)
        return self._braces(quoted) if self.take(r"\$\{") else None

    def _braces(self, quoted: bool) -> Parameter:
        if found := self.take(rf"#({NAME})\}}"):
            return Parameter(found[1], quoted, "length")
        if found := self.take(rf"(?!PIPESTATUS|BASH_)({NAME}\[@\])\}}"):
            return Parameter(found[1], quoted)
        found = self.take(rf"(PIPESTATUS\[[0-9]\]|{NAME}|[0-9?!@*#])(:?[-=+?]|[:#%/^,]|(?=\}}))")
        if not found:
            raise Unreadable("this use of `${…}`")
        operand = self.word("}")
        if not self.take(r"\}"):
            raise Broken("`${` is never closed")
        return Parameter(found[1], quoted, found[2], operand)


def unescaped(text: str) -> str:
    return re.sub(r"\\([nt'\\])", lambda each: {"n": "\n", "t": "\t"}.get(each[1], each[1]), text)
