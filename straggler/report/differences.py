"""Shows how two tables differ."""

from decimal import Decimal
from typing import Any

from rich.text import Text

from straggler.core.tables import Cells, Difference
from straggler.core.values import same
from straggler.report.text import cell, grid

MOST_ROWS = 6
_KINDS: dict[type, str] = {str: "text", float: "float", Decimal: "decimal", int: "integer"}


def difference_lines(
    title: str, difference: Difference, sides: tuple[str, str] = ("expected", "yours")
) -> list[Text]:
    if not difference.size or not difference.columns:
        return []
    rows: list[list[str | Text]] = [[Text(each, "dim") for each in (title, *difference.columns)]]
    for expected, actual in difference.changed[:MOST_ROWS]:
        rows.append([Text(sides[0], "green"), *_against(expected, actual)])
        rows.append([Text(sides[1], "red"), *_against(actual, expected)])
    kinds = {
        "missing": difference.missing,
        "unexpected": difference.unexpected,
        "extra copy": difference.extra_copies,
    }
    for label, group in kinds.items():
        rows += [[Text(label, "red"), *map(cell, row)] for row in group[:MOST_ROWS]]
    hidden = sum(max(len(group) - MOST_ROWS, 0) for group in [difference.changed, *kinds.values()])
    return grid(rows) + ([Text(f"  … and {hidden:,} more", "dim")] if hidden else [])


def _against(row: Cells, other: Cells) -> list[Text]:
    return [
        Text(cell(value)) if same(value, rival) else Text(_told_apart(value, rival), "bold")
        for value, rival in zip(row, other, strict=True)
    ]


def _told_apart(value: Any, rival: Any) -> str:
    """Name the type when that, and not the spelling, may be the difference."""
    if value is None or rival is None or type(value) is type(rival):
        return cell(value)
    return f"{cell(value)} ({_KINDS.get(type(value), type(value).__name__)})"
