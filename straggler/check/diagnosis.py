"""Turns a shrunk history into a counterexample: its story, its kind of fault and its lab."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import combinations

from straggler.check import abilities
from straggler.check.abilities import Use
from straggler.check.history import Change, History, RunAt, changes, to_steps
from straggler.check.oracles import Fault
from straggler.check.referee import assess
from straggler.check.results import Counterexample
from straggler.check.subject import Subject
from straggler.core.results import SourceOrder

MOST_EXTRA_COLUMNS = 3
BY_KIND = {
    "unbatched": ("a batch drops or miscounts rows at its edge", "etl-partition"),
    "crash": ("the SQL assumes something about its rows that does not always hold", "etl-late-sql"),
    "duplicates": ("the model can give one key several rows", "etl-reconcile"),
    "differs": ("a run recomputes from only part of the rows that it needs", "etl-totals"),
}


def needs(subject: Subject, history: History) -> list[Use]:
    """The abilities that a history uses, the most telling first."""
    rules = subject.world.rules
    # When nothing reads the clock, a day without a run is only a gap in the data.
    used = {
        (abilities.ALL.index(use.ability), use.input)
        for uses in assess(history, rules) or []
        for use in uses
        if use.ability not in abilities.OF_THE_CLOCK or subject.reads_clock
    }
    found = []
    for place, name in sorted(used):
        ability, key = abilities.ALL[place], rules.inputs[name].key if name else ()
        found.append(Use(ability, name, off=ability.off.replace("{key}", "".join(key))))
    return found


def counterexample(
    subject: Subject, history: History, fault: Fault, private: Sequence[str]
) -> Counterexample:
    rules, standard = subject.world.rules, subject.standard
    steps, places = to_steps(history, rules.inputs, subject.promise.vars)
    by_event = assess(history, rules) or []
    uses = needs(subject, history)
    diagnosis, lab = BY_KIND[fault.kind]
    if uses and fault.kind != "unbatched":
        diagnosis, lab = uses[0].ability.fault, uses[0].ability.lab
    if fault.was_empty and fault.kind != "unbatched" and not any(use.off for use in uses):
        diagnosis, lab = abilities.EMPTY_FIRST_BUILD.fault, abilities.EMPTY_FIRST_BUILD.lab

    return Counterexample(
        steps,
        fault,
        standard,
        subject.bench.target,
        uses=[use for use in uses if use.off],
        diagnosis=diagnosis,
        lab=lab,
        remarks={
            place: "; ".join(use.remark for use in event_uses if use.remark)
            for place, event_uses in zip(places, by_event, strict=True)
        },
        telling_columns=[name.lower() for name in (*standard.key, *_telling(subject, history))],
        sample_values=private,
        order=_source_order(subject, history, places),
    )


def _source_order(
    subject: Subject, history: History, places: Sequence[tuple[int, int]]
) -> SourceOrder:
    """A row lies at the earliest time that it has a column for, so that lateness shows."""
    rows, windows, columns = {}, {}, []
    last_run: datetime | None = None
    for event, place in zip(history, places, strict=True):
        if isinstance(event, RunAt):
            windows[place[0]], last_run = (last_run, event.clock), event.clock
        elif isinstance(event, Change):
            promise = subject.world.rules.inputs[event.input]
            times = [
                (promise.event_time, event.event),
                (promise.changed_at, event.changed),
                (promise.arrival or "arrival", event.at),
            ]
            column, time = next((name, time) for name, time in times if name)
            rows[place] = promise.stamps[column].floor(time) if column in promise.stamps else time
            columns.append(column)
    label = " or ".join(dict.fromkeys(columns)) or "time"
    return SourceOrder(label, rows, windows, "the time since the run before")


def _telling(subject: Subject, history: History) -> Iterator[str]:
    """The keys and stamps, what a correction alters, and a few columns that the SQL decides by."""
    probes = subject.world.timeline.probes
    deciding = probes.grouped | {name for name, values in probes.literals.items() if values}
    for promise in subject.world.rules.inputs.values():
        yield from (*promise.key, *promise.stamps, *promise.tombstone, *promise.links)
        yield from filter(None, [promise.version])
        yield from [name for name in promise.drawn if name.lower() in deciding][:MOST_EXTRA_COLUMNS]
    for one, other in combinations(changes(history), 2):
        if one.entity == other.entity:
            altered = [
                name for name, value in one.values.items() if other.values.get(name) != value
            ]
            yield from altered[:MOST_EXTRA_COLUMNS]
