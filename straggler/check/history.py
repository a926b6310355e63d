"""A history: what the sources did and when the runs happened, before it is spelt out as steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from straggler.check.promises import InputPromise
from straggler.check.stamps import stamps_of
from straggler.core.steps import Deliver, Remove, Retype, Row, Run, SetClock, Step, Update


@dataclass(frozen=True)
class Offset:
    """A time that keeps its distance from the row's event time, as a due date does."""

    by: timedelta


@dataclass(frozen=True)
class Change:
    """One row arrives: a new entity, another version of one, or a copy. Or the entity vanishes."""

    input: str
    entity: int
    at: datetime
    event: datetime
    changed: datetime
    values: Mapping[str, Any]
    """The drawn columns. A stamp's column appears here only to be NULL."""
    version: int = 1
    evolved: Mapping[str, Any] = field(default_factory=dict)
    """Values that need a column to have been added or widened."""
    erases: bool = False


@dataclass(frozen=True)
class Evolve:
    input: str
    column: str


@dataclass(frozen=True)
class RunAt:
    clock: datetime


Event = Change | Evolve | RunAt
History = Sequence[Event]


def changes(history: History) -> list[Change]:
    return [event for event in history if isinstance(event, Change)]


def size(history: History) -> tuple[int, int]:
    """Runs, and row changes."""
    return sum(isinstance(event, RunAt) for event in history), len(changes(history))


def up_to_run(history: History, runs: int) -> History:
    ends = [place for place, event in enumerate(history) if isinstance(event, RunAt)]
    return history[: ends[runs - 1] + 1]


def row_of(change: Change, promise: InputPromise) -> dict[str, Any]:
    """A counter is left as a time here, since its number depends on the rest of the history."""
    times = {
        promise.event_time: change.event,
        promise.changed_at: change.changed,
        promise.arrival: change.at,
    }
    row = {}
    for column in promise.sample.columns:
        value = change.values.get(column, change.version)
        if column not in change.values and column in promise.stamps:
            value = promise.stamps[column].write(times[column])
        elif isinstance(value, Offset) and (stamps := stamps_of(promise.sample, column)):
            value = stamps.write(change.event + value.by)
        row[column] = value
    return row | dict(change.evolved)


def vars_at(clock: datetime, following: Mapping[str, str]) -> dict[str, str]:
    return {
        name: str(clock.date() if kind == "clock.date" else clock)
        for name, kind in following.items()
    }


def to_steps(
    history: History, promises: Mapping[str, InputPromise], following: Mapping[str, str]
) -> tuple[list[Step], list[tuple[int, int]]]:
    """The steps, and for each event its step's place and its row's place within that step."""
    times = sorted({t for each in changes(history) for t in (each.at, each.event, each.changed)})
    counter = {time: number for number, time in enumerate(times, 1)}
    steps: list[Step] = []
    places = []
    versions: dict[tuple[str, int], int] = {}
    added: dict[str, Row] = {name: {} for name in promises}

    for event in history:
        if isinstance(event, RunAt):
            steps += [SetClock(event.clock), Run(vars_at(event.clock, following))]
            places.append((len(steps) - 1, 0))
            continue
        promise = promises[event.input]
        if isinstance(event, Evolve):
            steps.append(Retype(event.input, event.column, promise.may_become[event.column]))
            added[event.input] = {**added[event.input], event.column: None}
            places.append((len(steps) - 1, 0))
            continue

        row = row_of(event, promise)
        row |= {column: None for column in added[event.input] if column not in row}
        for column, stamps in promise.stamps.items():
            if stamps.counts and row[column] is not None:
                row[column] = counter[row[column]]
        before = versions.get((event.input, event.entity), event.version)
        versions[event.input, event.entity] = event.version
        step: Deliver | Update | Remove = Deliver(event.input, [row])
        if event.erases:
            step = Remove(event.input, [{column: row[column] for column in promise.key}])
        elif promise.in_place and before != event.version:
            step = Update(event.input, promise.key, [row])
        last = steps[-1] if steps else None
        if isinstance(step, Deliver) and isinstance(last, Deliver) and last.input == step.input:
            step = replace(last, rows=[*last.rows, row])
            steps.pop()
        steps.append(step)
        places.append((len(steps) - 1, len(step.rows) - 1))
    return steps, places
