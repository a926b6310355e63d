"""Reads a shell script into its parts."""

from functools import lru_cache

from rules import shell_syntax as syntax
from rules.shell_syntax import Broken, Node, Parameter, Redirection, Script, Text, Unreadable, Word
from rules.shell_words import NAME, SUM, WordReader

_KEYWORD = r"(?:[a-z]+|[{}!]|\[\[|\]\])(?=[\s;&|<>()]|\Z)|\(\(?|\)|;;"
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "esac", ";;", "}", ")")
_NOT_FOLLOWED = ("select", "coproc")


@lru_cache(maxsize=256)
def parse(text: str) -> Script:
    return _Parser(text).script()


class _Parser(WordReader):
    def __init__(self, text: str, first_line: int = 0) -> None:
        super().__init__(text, first_line)
        self._documents: list[Redirection] = []

    def script(self) -> Script:
        """Like bash, this keeps the whole lines that come before one that it cannot read."""
        nodes: list[Node] = []
        while True:
            line = self.line
            try:
                self._blank_lines()
                if self.ended:
                    return nodes
                line, items = self.line, [self._item()]
                while not self.ended and not self._line_end():
                    items.append(self._item())
                nodes += items
            except Unreadable as error:
                return [*nodes, syntax.Unread(line, str(error), isinstance(error, Broken))]
            except RecursionError:
                return [*nodes, syntax.Unread(line, "such deep nesting", broken=False)]

    def substitution(self) -> Script:
        return [] if self.take(r"\s*\)") else self._until(")")[0]

    def _until(self, *closers: str) -> tuple[Script, str]:
        nodes: list[Node] = []
        while True:
            self._blank_lines()
            if self.ended:
                raise Broken(f"`{closers[-1]}` is missing")
            if nodes and (closer := self._keyword(*closers)):
                return nodes, closer
            nodes.append(self._item())

    def _item(self) -> Node:
        node = self._pipeline()
        while found := self.take(r"&&|\|\|"):
            self._blank_lines()
            node = syntax.Chain(node, found[0], self._pipeline())
        if self.take("&"):
            node = syntax.Background(node)
        elif not (self.take(";(?![;&])") or self.sees(r"\n|\Z") or self._next() in _CLOSERS):
            raise Unreadable("this line")
        self._spaces()
        return node

    def _pipeline(self) -> Node:
        if self._keyword("!"):
            return syntax.Negated(self._pipeline())
        if self._keyword("time"):
            self.take(r"-p[ \t]+")
        members = [self._command()]
        while found := self.take(r"\|(?!\|)(&?)"):
            if found[1]:
                merged = Redirection("2", ">&", [Text("1", quoted=False)])
                members[-1] = syntax.Redirected(self.line, members[-1], [merged])
            self._blank_lines()
            members.append(self._command())
        return syntax.Pipeline(members) if len(members) > 1 else members[0]

    def _command(self) -> Node:
        line = self.line
        redirections: list[Redirection] = []
        if node := self._compound():
            while self._redirection(redirections):
                pass
        else:
            node = self._simple(redirections)
        return syntax.Redirected(line, node, redirections) if redirections else node

    def _compound(self) -> Node | None:
        line = self.line
        if (keyword := self._next()) in _NOT_FOLLOWED:
            raise Unreadable(f"`{keyword}`")
        if keyword in _CLOSERS:
            raise Broken(f"`{keyword}` is out of place")
        if found := self.take(rf"function +({NAME})(?: *\(\))?|({NAME}) *\(\)"):
            self._blank_lines()
            return syntax.Function(found[1] or found[2], self._command())
        if found := self.take(rf"({NAME})(\+?)=\("):
            return self._array(line, found[1], appends=bool(found[2]))
        match self._keyword("((", "(", "{", "if", "case", "while", "until", "for", "[["):
            case "((":
                if not (found := self.take(rf"({SUM})\)\)")):
                    raise Unreadable("this arithmetic")
                return self._sum(line, found[1])
            case "case":
                return self._case(line)
            case "(":
                return syntax.Subshell(self._until(")")[0])
            case "{":
                return syntax.Group(self._until("}")[0])
            case "if":
                return self._if()
            case "while" | "until":
                condition = self._until("do")[0]
                return syntax.While(condition, self._until("done")[0], keyword == "until")
            case "for":
                return self._for(line)
            case "[[":
                return self._double_brackets(line)
        return None

    def _if(self) -> Node:
        condition = self._until("then")[0]
        then, closer = self._until("elif", "else", "fi")
        if closer == "elif":
            return syntax.If(condition, then, [self._if()])
        return syntax.If(condition, then, self._until("fi")[0] if closer == "else" else [])

    def _case(self, line: int) -> Node:
        subject, arms = self.word(), []
        if not self.take(r"\s+in(?=\s)"):
            raise Unreadable("this `case`")
        self._blank_lines()
        closer = self._keyword("esac")
        while closer != "esac":
            self.take(r"\(")
            patterns = self._words()
            while self.take(r"\|"):
                patterns += self._words()
            if not patterns or not self.take(r"\)"):
                raise Unreadable("this `case`")
            self._blank_lines()
            closer = self._keyword(";;", "esac")
            body, closer = ([], closer) if closer else self._until(";;", "esac")
            arms.append((patterns, body))
            if closer == ";;":
                self._blank_lines()
                closer = self._keyword("esac")
        return syntax.Case(line, subject, arms)

    def _for(self, line: int) -> Node:
        if found := self.take(rf"\(\(({SUM});({SUM});({SUM})\)\)"):
            first, test, step = ([self._sum(line, each.strip() or "1")] for each in found.groups())
            return syntax.While(test, self._for_body(), False, first, step)
        if not (found := self.take(rf"({NAME})\s+in\b")):
            raise Unreadable("this kind of `for`")
        return syntax.For(line, found[1], self._words(), self._for_body())

    def _for_body(self) -> Script:
        self.take(" *;")
        self._blank_lines()
        if not self._keyword("do"):
            raise Unreadable("this kind of `for`")
        return self._until("done")[0]

    def _sum(self, line: int, text: str) -> Node:
        return syntax.Command(line, [], [[Text("((", True)], [self.arithmetic(text, line, True)]])

    def _array(self, line: int, name: str, appends: bool) -> Node:
        words: list[Word] = [[Parameter(f"{name}[@]", True)]] if appends else []
        while True:
            self._blank_lines()
            if self.take(r"\)"):
                return syntax.ArrayAssignment(line, name, words)
            if self.sees(r"\[") or not (word := self.word()):
                raise Unreadable("this array")
            words.append(word)

    def _double_brackets(self, line: int) -> Node:
        words: list[Word] = [[Text("[[", quoted=True)]]
        while not self._keyword("]]"):
            if self.ended:
                raise Unreadable("this `[[`")
            sign = self.take(r"[&|<>();\n]+")
            words.append([Text(sign[0], quoted=True)] if sign else self._spaced_word())
        return syntax.Command(line, [], words)

    def _simple(self, redirections: list[Redirection]) -> Node:
        line = self.line
        assignments: list[tuple[str, Word]] = []
        words: list[Word] = []
        while True:
            if self._redirection(redirections):
                continue
            if not words and self.sees(rf"{NAME}(\[|\+?=\()"):
                raise Unreadable("this use of an array")
            if not words and (found := self.take(rf"({NAME})(\+?)=")):
                so_far = [Parameter(found[1], True, "-")] if found[2] else []
                assignments.append((found[1], [*so_far, *self.word()]))
            elif word := self.word():
                words.append(word)
            elif assignments or words or redirections:
                return syntax.Command(line, assignments, words)
            else:
                raise Broken("a command is missing beside `&&`, `||`, `|` or `;`")

    def _redirection(self, redirections: list[Redirection]) -> bool:
        self._spaces()
        if not (found := self.take(r"([0-9]?|&)(<<<|<<-?|>>|>&|>\||<|>)")):
            return False
        if not (target := self._spaced_word()):
            raise Unreadable("this redirection")
        redirections.append(Redirection(found[1], found[2], target))
        if found[2] in ("<<", "<<-"):
            self._documents.append(redirections[-1])
        return True

    def _line_end(self) -> bool:
        if not self.take("\n"):
            return False
        while self._documents:
            self._read_document(self._documents.pop(0))
        return True

    def _read_document(self, document: Redirection) -> None:
        first, body, closer = self.line, "", syntax.literal(document.target)
        if closer is None:
            raise Unreadable("this here-document")
        while not self.ended and (found := self.take(r"([^\n]*)\n?")):
            text = found[1].lstrip("\t") if document.operator == "<<-" else found[1]
            if text == closer:
                break
            body += text + "\n"
        as_written = any(part.quoted for part in document.target)
        try:
            document.target = [Text(body, True)] if as_written else _Parser(body, first).quoted("")
        except Broken:
            raise Unreadable("this here-document") from None

    def _spaces(self) -> None:
        self.take(r"(?:[ \t]|\\\n)*(?:#[^\n]*)?")

    def _blank_lines(self) -> None:
        self._spaces()
        while self._line_end():
            self._spaces()

    def _spaced_word(self) -> Word:
        self._spaces()
        return self.word()

    def _words(self) -> list[Word]:
        return list(iter(self._spaced_word, []))

    def _next(self) -> str:
        self._spaces()
        found = self.sees(_KEYWORD)
        return found[0] if found else ""

    def _keyword(self, *wanted: str) -> str:
        if (keyword := self._next()) not in wanted:
            return ""
        self.at += len(keyword)
        if keyword != ")":
            self._spaces()
        return keyword
