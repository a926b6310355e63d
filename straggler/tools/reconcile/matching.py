"""Joins the two sides once, and makes the table `differences`: a row for each key with a problem.

Its columns are `problem`, the key as k0, k1…, `copies` (rows in ACTUAL) and `changes`: for each
compared column, NULL where it agrees and otherwise its two values as text.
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
class Matching:
    connection: duckdb.DuckDBPyConnection
    keys: Sequence[Pair]
    values: Sequence[Pair]

    @property
    def key_names(self) -> list[str]:
        return [f"k{n}" for n in range(len(self.keys))]

    def run(self) -> tuple[int, int]:
        """Returns the number of rows in EXPECTED and in ACTUAL."""
        key = ", ".join(self.key_names)
        self._join()
        # Sorting short hashes finds the few keys that may repeat, at a third of a GROUP BY's cost.
        short = f"(hash({key}) >> 32)::uinteger"
        self.connection.execute(
            f"""create or replace temp table repeated as
            select {key}, count(*) as copies, min(tag) is not null as in_expected,
                min(tag) <> max(tag) as twice_expected
            from joined
            where {short} in (
                select short from (select {short} as short from joined)
                qualify short = lag(short) over (order by short)
            )
            group by all having count(*) > 1"""
        )
        if self.connection.execute("from repeated where twice_expected limit 1").fetchall():
            self._refuse_repeat()
        [(expected_rows, actual_rows)] = self.connection.execute(
            """select
                count(tag) - (select coalesce(sum(copies - 1), 0) from repeated where in_expected),
                count(in_actual)
            from joined"""
        ).fetchall()
        self._classify()
        self._drop_respellings()
        return expected_rows, actual_rows

    def differing(self) -> list[int]:
        """For each compared column, how many keys differ in it."""
        counts = "".join(f", count(changes[{n + 1}])" for n in range(len(self.values)))
        [row] = self.connection.execute(f"select count(*){counts} from differences").fetchall()
        return list(row[1:])

    def _source(self, side: int) -> Source:
        return self.keys[0].sides[side].source

    def _side(self, side: int) -> str:
        keys = [f"{pair.key(pair.sides[side])} as k{n}" for n, pair in enumerate(self.keys)]
        values = [f"{quoted(p.sides[side].column)} as v{n}" for n, p in enumerate(self.values)]
        # After a join, only a tag tells one expected row met twice from two rows. Numbering the
        # rows would hold the scan to one thread; two random tags agree once in 2**53.
        selected = ", ".join([*keys, *values, "true as in_actual" if side else "random() as tag"])
        return f"(select {selected} from {self._source(side).rows})"

    def _same_key(self, left: str, right: str) -> str:
        return " and ".join(f"{left}.{k} is not distinct from {right}.{k}" for k in self.key_names)

    def _join(self) -> None:
        places = range(len(self.values))
        tests = [
            f"{pair.may_differ(f'e.v{n}', f'a.v{n}')} as d{n}, e.v{n} as e{n}, a.v{n} as a{n}"
            for n, pair in enumerate(self.values)
        ]
        keys = [f"coalesce(e.{k}, a.{k}) as {k}" for k in self.key_names]
        changes = ", ".join(f"if(d{n}, [e{n}::varchar, a{n}::varchar], null)" for n in places)
        differs = " or ".join(f"d{n}" for n in places) or "false"
        # A key that repeats on both sides multiplies. The limit ends such a join early.
        most = sum(_most_rows(self.connection, self._source(side)) for side in (0, 1))
        [(rows,)] = self.connection.execute(
            f"""create or replace temp table joined as
            select {", ".join(self.key_names)}, tag, in_actual,
                if(({differs}) and in_actual and tag is not null,
                    [{changes}]::varchar[][], null) as changes
            from (
                select {", ".join([*keys, *tests])}, tag, in_actual
                from {self._side(0)} as e full join {self._side(1)} as a
                    on {self._same_key("e", "a")}
            )
            limit {most + 1}"""
        ).fetchall()
        if rows > most:
            self._refuse_repeat()

    def _classify(self) -> None:
        key = ", ".join(self.key_names)
        self.connection.execute(
            f"""create or replace temp table differences as
            select
                case
                    when in_actual is null then 'missing'
                    when tag is null then 'unexpected'
                    else 'mismatched'
                end as problem,
                {key}, if(in_actual, 1, 0) as copies, changes
            from joined anti join repeated on {self._same_key("joined", "repeated")}
            where in_actual is null or tag is null or changes is not null
            union all
            select if(in_expected, 'duplicated', 'unexpected'), {key}, copies, null from repeated;
            drop table joined"""
        )

    def _drop_respellings(self) -> None:
        """Takes out the values that differ only in how they are written, as 1.50 and 1.5 do."""
        changes = [f"changes[{n + 1}]" for n in range(len(self.values))]
        real = [
            f"if({pair.differs(f'{change}[1]', f'{change}[2]')}, {change}, null)"
            if count and not pair.native
            else change
            for pair, change, count in zip(self.values, changes, self.differing(), strict=True)
        ]
        if real != changes:
            self.connection.execute(
                f"""create or replace temp table differences as
                from (
                    select * replace (if(changes is null, null, [{", ".join(real)}]) as changes)
                    from differences
                )
                where changes is null or list_count(changes) > 0"""
            )

    def _refuse_repeat(self) -> NoReturn:
        key = ", ".join(self.key_names)
        shown = ", ".join(pair.shown(f"k{n}") for n, pair in enumerate(self.keys))
        [(repeated, copies, *values)] = self.connection.execute(
            f"""select count(*) over (), count(*), {shown} from {self._side(0)}
            group by {key} having count(*) > 1 order by {key} limit 1"""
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


def _most_rows(connection: duckdb.DuckDBPyConnection, source: Source) -> int:
    """A row of a CSV file takes at least a byte for each column."""
    if source.layout:
        return source.layout.path.stat().st_size // len(source.types)
    return int(connection.execute(f"select count(*) from {source.rows}").fetchall()[0][0])
