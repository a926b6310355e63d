"""Tables, and the differences between two of them."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from straggler.core.steps import Row
from straggler.core.values import comparable

Cells = tuple[Any, ...]


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[Cells, ...]

    @classmethod
    def of(cls, columns: Iterable[str], rows: Iterable[Row]) -> "Table":
        names = tuple(columns)
        return cls(names, tuple(tuple(row[name] for name in names) for row in rows))

    @property
    def folded_columns(self) -> list[str]:
        return [name.lower() for name in self.columns]

    def project(self, columns: Iterable[str]) -> list[Cells]:
        """The rows, cut down to these columns, whatever their letter case."""
        folded = self.folded_columns
        places = [folded.index(name.lower()) for name in columns]
        return [tuple(row[place] for place in places) for row in self.rows]

    def dicts(self) -> list[dict[str, Any]]:
        folded = self.folded_columns
        return [dict(zip(folded, row, strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Difference:
    """Rows are given over `columns`, the columns that both tables have."""

    columns: tuple[str, ...]
    missing_columns: tuple[str, ...] = ()
    extra_columns: tuple[str, ...] = ()
    missing: tuple[Cells, ...] = ()
    unexpected: tuple[Cells, ...] = ()
    changed: tuple[tuple[Cells, Cells], ...] = ()
    """Pairs of an expected row and the row that has its key."""
    extra_copies: tuple[Cells, ...] = ()
    """Right rows that are there too often."""

    def __bool__(self) -> bool:
        return bool(self.size or self.missing_columns or self.extra_columns)

    @property
    def size(self) -> int:
        return len(self.missing) + len(self.unexpected) + len(self.changed) + len(self.extra_copies)


def compare(expected: Table, actual: Table, key: Sequence[str] = ()) -> Difference:
    """Compare as multisets and by column name. The key only pairs up rows for the reader."""
    wanted_names, found_names = set(expected.folded_columns), set(actual.folded_columns)
    shared = tuple(name for name in expected.columns if name.lower() in found_names)
    wanted, found = expected.project(shared), actual.project(shared)

    right_rows = set(map(comparable, wanted))
    surplus = _without(found, wanted)
    strangers = [row for row in surplus if comparable(row) not in right_rows]
    folded = [name.lower() for name in shared]
    whole_key = all(name.lower() in folded for name in key)
    key_places = [folded.index(name.lower()) for name in key] if whole_key else []
    changed = _pair_by_key(_without(wanted, found), strangers, key_places)

    return Difference(
        columns=shared,
        missing_columns=tuple(name for name in expected.columns if name not in shared),
        extra_columns=tuple(
            name
            for place, name in enumerate(actual.columns)
            if name.lower() not in wanted_names or name.lower() in actual.folded_columns[:place]
        ),
        missing=tuple(_without(wanted, [*found, *(old for old, _ in changed)])),
        unexpected=tuple(_without(strangers, [new for _, new in changed])),
        changed=tuple(changed),
        extra_copies=tuple(row for row in surplus if comparable(row) in right_rows),
    )


def _without(rows: Sequence[Cells], taken: Sequence[Cells]) -> list[Cells]:
    """Multiset subtraction that keeps the rows as they were spelt, and their order."""
    left_to_take = Counter(map(comparable, taken))
    kept = []
    for row in rows:
        identity = comparable(row)
        if left_to_take[identity]:
            left_to_take[identity] -= 1
        else:
            kept.append(row)
    return kept


def _pair_by_key(
    missing: Sequence[Cells], unexpected: Sequence[Cells], key_places: Sequence[int]
) -> list[tuple[Cells, Cells]]:
    if not key_places:
        return []

    def key_of(row: Cells) -> Hashable:
        return comparable([row[place] for place in key_places])

    waiting: defaultdict[Hashable, deque[Cells]] = defaultdict(deque)
    for row in unexpected:
        waiting[key_of(row)].append(row)
    return [(row, waiting[key_of(row)].popleft()) for row in missing if waiting[key_of(row)]]
