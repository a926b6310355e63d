"""Joins the two sides, and finds the keys that repeat. It makes two tables.

`joined` has the key as k0, k1…, `in_expected`, `in_actual` and `written`: NULL if the values agree,
and otherwise their text, expected and actual in turn. It may leave out rows that agree.
`repeated` has each key that ACTUAL holds more than once, with its `copies` and `in_expected`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

import duckdb

from straggler.core.errors import BadInput
from straggler.drivers.reading.source import Source
from straggler.drivers.sql_text import quoted
from straggler.tools.reconcile.pairs import Pair


@dataclass(frozen=True)
class Join:
    connection: duckdb.DuckDBPyConnection
    keys: Sequence[Pair]
    values: Sequence[Pair]

    @property
    def key(self) -> str:
        return ", ".join(f"k{n}" for n in range(len(self.keys)))

    @property
    def shown_key(self) -> str:
        return ", ".join(pair.shown(f"k{n}") for n, pair in enumerate(self.keys))

    def same_key(self, left: str, right: str) -> str:
        places = range(len(self.keys))
        return " and ".join(f"{left}.k{n} is not distinct from {right}.k{n}" for n in places)

    def run(self) -> tuple[int, int]:
        """Returns the number of rows in EXPECTED and in ACTUAL."""
        if all(pair.native for pair in self.keys):
            return self._keys_first()
        return self._in_one_pass()

    def _keys_first(self) -> tuple[int, int]:
        """A stored key is cheap to read again, so the join need keep only what differs."""
        expected, actual = (f"(select *, {self._short} from {self._side(n)})" for n in (0, 1))
        if self.connection.execute(f"{self._repeats(expected)} limit 1").fetchall():
            self._refuse_repeat()
        self.connection.execute(
            f"""create or replace temp table joined as
            from ({self._joined()}) where not (in_expected and in_actual and written is null);

            create or replace temp table repeated as
            select *, not exists (
                from joined where not in_expected and {self.same_key("joined", "again")}
            ) as in_expected
            from ({self._repeats(actual)}) as again"""
        )
        return self._count(self._source(0).rows), self._count(self._source(1).rows)

    def _in_one_pass(self) -> tuple[int, int]:
        """Reading text is half of the cost, so every key is kept as the join passes it."""
        # A key that repeats on both sides multiplies. The limit ends such a join early.
        most = self._most_rows(self._source(0)) + self._most_rows(self._source(1))
        # Only a tag tells one expected row met twice from two rows. Numbering the rows would
        # hold the scan to one thread; two random tags agree once in 2**53.
        [(rows,)] = self.connection.execute(
            f"""create or replace temp table joined as
            select *, {self._short} from ({self._joined(tagged=True)}) limit {most + 1}"""
        ).fetchall()
        if rows > most:
            self._refuse_repeat()
        more = ", bool_or(in_expected) as in_expected, min(tag) <> max(tag) as twice_expected"
        repeats = self._repeats("joined", more)
        self.connection.execute(f"create or replace temp table repeated as {repeats}")
        if self._count("repeated where twice_expected"):
            self._refuse_repeat()
        query = "select coalesce(sum(copies - 1), 0) from repeated where in_expected"
        [(surplus,)] = self.connection.execute(query).fetchall()
        expected_rows = self._count("joined where in_expected") - surplus
        return expected_rows, self._count("joined where in_actual")

    @property
    def _short(self) -> str:
        return f"(hash({self.key}) >> 32)::uinteger as short"

    def _repeats(self, rows: str, more: str = "") -> str:
        """Sorting short hashes finds the few keys that may repeat, faster than grouping all."""
        return f"""select {self.key}, count(*) as copies{more} from {rows}
            where short in (
                select short from {rows} qualify short = lag(short) over (order by short)
            )
            group by all having count(*) > 1"""

    def _joined(self, tagged: bool = False) -> str:
        keys = ", ".join(f"coalesce(e.k{n}, a.k{n}) as k{n}" for n in range(len(self.keys)))
        tests = [pair.may_differ(f"e.v{n}", f"a.v{n}") for n, pair in enumerate(self.values)]
        texts = [f"{side}.v{n}::varchar" for n in range(len(tests)) for side in "ea"]
        return f"""select
                {keys}, e.tag is not null as in_expected, a.tag is not null as in_actual,
                if({" or ".join(tests) or "false"}, [{", ".join(texts)}]::varchar[], null)
                    as written {", e.tag" if tagged else ""}
            from {self._side(0, "random()" if tagged else "true")} as e
            full join {self._side(1)} as a on {self.same_key("e", "a")}"""

    def _side(self, side: int, tag: str = "true") -> str:
        keys = [f"{pair.key(pair.sides[side])} as k{n}" for n, pair in enumerate(self.keys)]
        values = [f"{quoted(p.sides[side].column)} as v{n}" for n, p in enumerate(self.values)]
        return (
            f"(select {', '.join([*keys, *values])}, {tag} as tag from {self._source(side).rows})"
        )

    def _source(self, side: int) -> Source:
        return self.keys[0].sides[side].source

    def _count(self, rows: str) -> int:
        return int(self.connection.execute(f"select count(*) from {rows}").fetchall()[0][0])

    def _most_rows(self, source: Source) -> int:
        """A row of a CSV file takes at least a byte for each column."""
        if source.layout:
            return source.layout.path.stat().st_size // len(source.types)
        return self._count(source.rows)

    def _refuse_repeat(self) -> NoReturn:
        [(repeated, copies, *values)] = self.connection.execute(
            f"""select count(*) over (), count(*), {self.shown_key} from {self._side(0)}
            group by {self.key} having count(*) > 1 order by {self.key} limit 1"""
        ).fetchall()
        example = ", ".join(
            f"{pair.name!r} = {'NULL' if value is None else repr(value[:60])}"
            for pair, value in zip(self.keys, values, strict=True)
        )
        raise BadInput(
            f"{self._source(0).place} repeats {repeated:,} key(s): {example} is on {copies:,} "
            "rows. EXPECTED must have one row for each key, so remove the repeats or add a "
            "column to --key."
        )
