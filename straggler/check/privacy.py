"""Swaps a history's sample values for made-up ones, wherever the fault survives that."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from straggler.check.generation import World
from straggler.check.history import Change, History, Offset, changes
from straggler.check.simplifying import edited
from straggler.check.values import made_up
from straggler.core.durations import ZERO

Column = tuple[str, str]
Swaps = Mapping[tuple[Column, str], Any]
"""From a column and the text of a value in it, to the value that takes its place."""


def anonymise(
    history: History, world: World, still_fails: Callable[[History], bool]
) -> tuple[History, list[str]]:
    """Returns the history, and the columns that still hold a value from a sample."""
    groups = _private_values(history, world)
    wanted = [_made_up_for(group, values, world) for group, values in groups.items()]
    accepted: dict[tuple[Column, str], Any] = {}

    def take(batch: Sequence[Swaps]) -> None:
        """All at once, and by halves when that loses the fault: tables can be wide."""
        swaps = {key: value for each in batch for key, value in each.items()}
        if swaps and still_fails(_swapped(history, accepted | swaps, world)):
            accepted.update(swaps)
        elif len(batch) > 1:
            take(batch[: len(batch) // 2])
            take(batch[len(batch) // 2 :])
        elif len(swaps) > 1:
            take([{key: value} for key, value in swaps.items()])

    take(wanted)
    remaining = {
        f"{change.input}.{column}"
        for change in changes(history)
        for column, value in change.values.items()
        if str(value) in groups.get(group := _group(change.input, column, world), ())
        and (group, str(value)) not in accepted
    }
    return _swapped(history, accepted, world), sorted(remaining)


def _group(name: str, column: str, world: World) -> Column:
    """A column that refers to another input's key must be swapped in step with it."""
    for _ in world.stocks:
        link = world.stocks[name].promise.links.get(column)
        if link and link.input in world.stocks:
            name, column = link.input, link.column
    return name, column


def _private_values(history: History, world: World) -> dict[Column, dict[str, Any]]:
    """A value that the model's own SQL or straggler.yml spells out is no secret."""
    found: defaultdict[Column, dict[str, Any]] = defaultdict(dict)
    for change in changes(history):
        stock = world.stocks[change.input]
        for column, value in change.values.items():
            public = [None, Offset(ZERO), stock.promise.tombstone.get(column)]
            if value not in [*public, *stock.probed.get(column, ())] and not isinstance(
                value, bool
            ):
                found[_group(change.input, column, world)][str(value)] = value
    return found


def _made_up_for(group: Column, values: Mapping[str, Any], world: World) -> Swaps:
    """In the same order, so that comparisons among them come out as before."""
    name, column = group
    kind = world.stocks[name].promise.sample.columns[column]
    ordered = sorted(values.items(), key=lambda item: (str(type(item[1])), _plain(item[1])))
    swaps = {
        (group, text): Offset(ZERO) if isinstance(value, Offset) else made_up(column, kind, number)
        for number, (text, value) in enumerate(ordered, 1)
    }
    return {key: value for key, value in swaps.items() if value is not None}


def _plain(value: Any) -> Any:
    return value.by if isinstance(value, Offset) else value


def _swapped(history: History, swaps: Swaps, world: World) -> History:
    def swap(change: Change) -> Change:
        values = {
            column: swaps.get((_group(change.input, column, world), str(value)), value)
            for column, value in change.values.items()
        }
        return replace(change, values=values)

    return edited(history, swap)
