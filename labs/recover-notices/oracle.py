"""Cases for recover-notices. Results come from sets of ids, and kills are judged by rules."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from straggler.core.cases import Expectation, Holds, Judged
from straggler.core.records import Observation
from straggler.core.steps import Deliver, Replace, Run, Step, input_rows

IDS = ["n1", "n2", "n3", "n10", "N1", "n1 ", "7", "07", "o'k", "é", "a%", "a_", "z"]
RECIPIENTS = ["cards", "cards", "retail", "Retail", "o'neil & co", "n1"]


def generate(rng: Random, pool: Random) -> list[Step]:
    large = rng.random() < 0.03
    unused = [f"n{n}" for n in range(130)] if large else list(IDS)
    rng.shuffle(unused)
    known: list[str] = []
    steps: list[Step] = []
    runs = 0
    for _ in range(rng.randint(1, 3)):
        count = 120 if large and not known else rng.randint(0 if known else 1, 3)
        new, unused = unused[:count], unused[count:]
        known += new
        rows = [{"id": key, "recipient": rng.choice(RECIPIENTS)} for key in new]
        steps.append(Deliver("notices", rows))
        doubt = rng.choice([0, 0, 0.3, 0.6])
        steps.append(Replace("cannot_tell", [{"id": key} for key in known if rng.random() < doubt]))
        kills: list[int | None] = [rng.randint(2, 3 + 7 * len(new)) for _ in range(2)]
        first, last = rng.choice([(2, 3), (1, 2), (1, 3), (0, 3)])
        for kill in [*kills, None][first:last]:
            restore = rng.randint(1, runs) if runs and rng.random() < 0.3 else None
            steps.append(Run(kill_before=kill, restore_before=restore))
            runs += 1
    return [*steps, Replace("cannot_tell", []), Run()]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    """A kill leaves one of many states. They become one when a run finishes the same work."""
    received: set[str] = set()
    sent: set[str] = set()
    backups: list[set[str] | None] = []
    certain, unfinished = True, False
    expectations: list[Expectation] = []
    for place, step in enumerate(steps):
        if not isinstance(step, Run):
            certain &= not unfinished
            continue
        if step.restore_before:
            backup = backups[step.restore_before - 1]
            certain &= backup is not None
            sent, unfinished = backup or set(), False
        backups.append(None if unfinished else sent)
        notices, doubted = _inputs(steps[:place])
        unfinished = step.kill_before is not None
        if unfinished:
            certain &= not any(isinstance(each, Run) and each.vars for each in steps[place + 1 :])
            expectations.append(Judged())
            continue
        received, sent = received | (set(notices) - doubted), sent | (set(notices) - doubted)
        tables = {
            "received": [{"id": key, "recipient": notices[key]} for key in sorted(received)],
            "sent": [{"id": key} for key in sorted(sent)],
        }
        expectations.append(Holds(tables) if certain else Judged())
    return expectations


def judge(steps: Sequence[Step], observations: Sequence[Observation]) -> str | None:
    seen, (notices, doubted) = observations[-1], _inputs(steps)
    log = seen.tables["sent"]
    if log is None or log.folded_columns != ["id"]:
        return "The table `sent` must stay, with `id` as its only column."
    received, sent = _ids(seen, "received"), _ids(seen, "sent")
    earlier = _ids(observations[-2], "received") if observations[1:] else Counter()
    recorded = _sent_at_start([step for step in steps if isinstance(step, Run)], observations)
    due = set() if seen.killed_before else notices.keys() - doubted
    strange = {
        row["id"] for row in _rows(seen, "received") if notices.get(row["id"]) != row["recipient"]
    }
    rules = {
        "was sent, but `notices` has no such id and recipient": strange,
        "was sent twice": {key for key in received if received[key] > 1},
        "was sent while the provider could not tell": (received.keys() - earlier.keys()) & doubted,
        "is in `sent`, but has not been sent": sent.keys() - received.keys(),
        "was recorded while the provider could not tell": (sent.keys() - recorded) & doubted,
        "is in `sent` twice": {key for key in sent if sent[key] > 1},
        "was taken out of `sent`": recorded - sent.keys(),
        "has still not been sent": due - received.keys(),
        "has been sent, but is not in `sent`": due - sent.keys(),
    }
    return next(
        (f"The notice {min(map(repr, ids))} {fault}." for fault, ids in rules.items() if ids), None
    )


def _sent_at_start(runs: Sequence[Run], observations: Sequence[Observation]) -> set[Any]:
    if runs[-1].restore_before:
        return _sent_at_start(runs[: runs[-1].restore_before], observations)
    return set(_ids(observations[len(runs) - 2], "sent")) if runs[1:] else set()


def _rows(seen: Observation, name: str) -> list[dict[str, Any]]:
    table = seen.tables[name]
    return table.dicts() if table else []


def _ids(seen: Observation, name: str) -> Counter[Any]:
    return Counter(row["id"] for row in _rows(seen, name))


def _inputs(steps: Sequence[Step]) -> tuple[dict[str, str], set[str]]:
    notices = {row["id"]: row["recipient"] for row in input_rows(steps, "notices") or []}
    return notices, {row["id"] for row in input_rows(steps, "cannot_tell") or []}


def allows(steps: Sequence[Step]) -> bool:
    ids = [row["id"] for row in input_rows(steps, "notices") or []]
    runs = [step for step in steps if isinstance(step, Run)]
    return len(set(ids)) == len(ids) and all(
        run.kill_before != 0 and (run.restore_before or 0) <= earlier
        for earlier, run in enumerate(runs)
    )
