"""Turns a shrunk history into a counterexample: its story, its kind of fault and its lab."""

from collections.abc import Sequence

from straggler.check import abilities
from straggler.check.abilities import Use
from straggler.check.history import History, to_steps
from straggler.check.oracles import Fault, Standard
from straggler.check.referee import assess
from straggler.check.results import Counterexample
from straggler.check.subject import Subject

BY_KIND = {
    "unbatched": ("a batch drops or miscounts rows at its edge", "etl-partition"),
    "crash": ("the SQL assumes something about its rows that does not always hold", "etl-late-sql"),
    "duplicates": ("the model can give one key several rows", "etl-reconcile"),
    "differs": ("a run recomputes from only part of the rows that it needs", "etl-totals"),
}


def counterexample(
    subject: Subject, history: History, fault: Fault, standard: Standard, private: Sequence[str]
) -> Counterexample:
    rules = subject.world.rules
    steps, places = to_steps(history, rules.inputs, subject.promise.vars)
    by_event = assess(history, rules) or []
    # When nothing reads the clock, a day without a run is only a gap in the data.
    used = {
        (use.ability, use.input)
        for uses in by_event
        for use in uses
        if use.ability is not abilities.SKIPPED_DAY or subject.reads_clock
    }
    uses = [Use(*each) for each in sorted(used, key=lambda e: (abilities.ALL.index(e[0]), e[1]))]
    diagnosis, lab = BY_KIND[fault.kind]
    if uses and fault.kind != "unbatched":
        diagnosis, lab = uses[0].ability.fault, uses[0].ability.lab

    roles = [
        column
        for promise in rules.inputs.values()
        for column in (*promise.key, promise.version, *promise.stamps, *promise.tombstone)
        if column
    ]
    return Counterexample(
        steps,
        fault,
        standard,
        subject.bench.target,
        uses=[use for use in uses if use.ability.off],
        diagnosis=diagnosis,
        lab=lab,
        remarks={
            place: "; ".join(use.remark for use in event_uses if use.remark)
            for place, event_uses in zip(places, by_event, strict=True)
        },
        telling_columns=[name.lower() for name in (*standard.key, *roles)],
        sample_values=private,
    )
