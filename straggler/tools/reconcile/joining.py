"""Joins the two sides, and finds the keys that repeat. It makes two tables.

`joined` has the key as k0, k1…, `in_expected`, `in_actual` and `written`: NULL if the values agree,
and otherwise their text, expected and actual in turn.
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
        """Returns the number of rows in EXPECTED and in ACTUAL. Each is read only once."""
        # A key that repeats on both sides multiplies. The limit ends such a join early.
        most = self._most_rows(self._source(0)) + self._most_rows(self._source(1))
        [(rows,)] = self.connection.execute(
            f"""create or replace temp table joined as
            select *, (hash({self.key}) >> 32)::uinteger as short from ({self._joined()})
            limit {most + 1}"""
        ).fetchall()
        if rows > most:
            self._refuse_repeat()

        # Sorting short hashes finds the few keys that may repeat, faster than grouping them all.
        self.connection.execute(
            f"""create or replace temp table repeated as
            select {self.key}, count(*) as copies, bool_or(in_expected) as in_expected,
                min(tag) <> max(tag) as tags_differ
            from joined
            where short in (
                select short from joined qualify short = lag(short) over (order by short)
            )
            group by all having count(*) > 1"""
        )
        query = "select coalesce(sum(copies - 1), 0) from repeated where in_expected"
        [(surplus,)] = self.connection.execute(query).fetchall()
        expected_keys = self._count("joined where in_expected") - surplus
        if surplus and self._expected_repeats(expected_keys):
            self._refuse_repeat()
        return expected_keys, self._count("joined where in_actual")

    def _expected_repeats(self, keys: int) -> bool:
        """After a join, one expected row met twice looks like two expected rows met once.

        Stored rows are cheap to count. Text is not, so its rows carry random tags, two of which
        agree once in 2**53. Numbering them instead would hold the scan to one thread.
        """
        if self._source(0).layout:
            return self._count("repeated where tags_differ") > 0
        return self._count(self._source(0).rows) > keys

    def _joined(self) -> str:
        keys = ", ".join(f"coalesce(e.k{n}, a.k{n}) as k{n}" for n in range(len(self.keys)))
        tests = [pair.may_differ(f"e.v{n}", f"a.v{n}") for n, pair in enumerate(self.values)]
        texts = [f"{side}.v{n}::varchar" for n in range(len(tests)) for side in "ea"]
        return f"""select
                {keys}, e.tag, e.tag is not null as in_expected, a.tag is not null as in_actual,
                if({" or ".join(tests) or "false"}, [{", ".join(texts)}]::varchar[], null)
                    as written
            from {self._side(0, "random()" if self._source(0).layout else "true")} as e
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
