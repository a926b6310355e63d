"""Tells a case's steps in order."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from straggler.core.steps import Call, Deliver, Drop, Replace, Row, Run, SetClock, Step, actions
from straggler.report.text import cell, grid, paragraph

MOST_ROWS = 12
LABEL_WIDTH = 13


def action_name(steps: Sequence[Step]) -> str:
    """The name of the last action, such as `run 2`."""
    taken = actions(steps)
    return f"{'call' if isinstance(taken[-1][1], Call) else 'run'} {len(taken)}"


def story_lines(steps: Sequence[Step], remarks: Mapping[int, str]) -> list[Text]:
    lines: list[Text] = []
    for place, step in enumerate(steps):
        match step:
            case Deliver():
                lines += rows_lines("delivered", step.input, step.rows)
            case Replace():
                lines += rows_lines("now holds", step.input, step.rows)
            case Drop():
                lines += labelled("gone", f"{step.input} cannot be read")
            case SetClock():
                lines += labelled("clock", f"{cell(step.at)} UTC")
            case Run() | Call():
                lines += _action_lines(
                    action_name(steps[: place + 1]), step, remarks.get(place, "")
                )
    return lines


def labelled(label: str, text: str, style: str = "") -> list[Text]:
    return paragraph(text, LABEL_WIDTH, style, label=f"  {label} ")


def rows_lines(label: str, name: str, rows: Sequence[Row]) -> list[Text]:
    if not rows:
        return labelled(label, f"{name}: no rows")
    start = label.ljust(LABEL_WIDTH - 4)
    table: list[Sequence[str | Text]] = [[start, name, *(Text(each, "dim") for each in rows[0])]]
    table += [["", "", *map(cell, row.values())] for row in rows[:MOST_ROWS]]
    more = labelled("", f"… and {len(rows) - MOST_ROWS} more") if len(rows) > MOST_ROWS else []
    return grid(table) + more


def _action_lines(name: str, step: Run | Call, remark: str) -> list[Text]:
    given = step.arguments if isinstance(step, Call) else step.vars
    tables = {key: value for key, value in given.items() if _is_table(value)}
    spell = repr if isinstance(step, Call) else cell
    settings = [f"{key} {spell(value)}" for key, value in given.items() if key not in tables]
    if isinstance(step, Run) and step.full_refresh:
        settings.append("full refresh")
    lines = labelled(name, "\n".join(filter(None, [", ".join(settings), remark])))
    for key, rows in tables.items():
        lines += rows_lines("", key, rows)
    return lines


def _is_table(value: Any) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(row, dict) and list(row) == list(value[0]) for row in value)
    )
