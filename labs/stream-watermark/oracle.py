"""Cases for stream-watermark. Results come from the model that is held to real Spark's traces."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from rules.spark_model import Event, MicroBatch, Stream
from rules.spark_operators import WindowCount
from rules.spark_report import listed
from straggler.core.cases import Expectation, Returns
from straggler.core.records import Observation
from straggler.core.steps import Call, Step
from straggler.core.tables import Table

KEYS = ["a", "b", "c", "A", "a ", "k9", "k10", "é", ""]
MODES = ["append", "append", "update", "update", "complete"]
FIELDS = ("start", "end", "key", "count")


def generate(rng: Random, pool: Random) -> list[Step]:
    keys = rng.sample(KEYS, rng.randint(1, 4))
    return [_call(rng, keys) for _ in range(rng.choice([1, 1, 1, 2]))]


def _call(rng: Random, keys: Sequence[str]) -> Call:
    window = rng.choice([1, 2, 3, 5, 7, 10, 10, 60, 3600])
    delay = rng.choice([0, 1, window // 2, window, rng.randint(0, 3 * window)])
    now = rng.choice([1, 1, 100, 95, 1_772_409_600])
    large = rng.random() < 0.03

    def ts() -> int:
        if rng.random() < 0.5:
            return max(1, now + rng.randint(-delay - 2 * window, window))
        edge = (now // window + rng.randint(-3, 1)) * window
        return max(1, edge + rng.choice([0, delay]) + rng.choice([-1, 0, 0, 1]))

    batches = []
    for _ in range(rng.randint(20, 40) if large else rng.randint(1, 7)):
        size = rng.randint(0, 30) if large else rng.choice([0, 1, 1, 2, 3, 4, 6])
        batch = [{"key": rng.choice(keys), "ts": ts()} for _ in range(size)]
        batches.append(batch + [dict(event) for event in batch if rng.random() < 0.1])
        now += rng.choice([0, 1, window, 2 * window])
    return Call({"batches": batches, "window": window, "delay": delay, "mode": rng.choice(MODES)})


def _modelled(call: Call) -> list[list[MicroBatch]]:
    given = call.arguments
    stream = Stream(WindowCount(given["window"], given["delay"], given["mode"]))
    return [stream.read([Event(**event) for event in batch]) for batch in given["batches"]]


def _emitted(batches: Sequence[MicroBatch]) -> list[dict[str, Any]]:
    rows = sorted(row for batch in batches for row in batch.output)
    return [dict(zip(FIELDS, row, strict=True)) for row in rows]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    return [
        Returns(list(map(_emitted, _modelled(step)))) for step in steps if isinstance(step, Call)
    ]


def allows(steps: Sequence[Step]) -> bool:
    return all(
        isinstance(step, Call)
        and step.arguments["window"] > 0
        and step.arguments["delay"] >= 0
        and all(event["ts"] > 0 for batch in step.arguments["batches"] for event in batch)
        for step in steps
    )


def timeline(steps: Sequence[Step], observations: Sequence[Observation]) -> Table:
    calls = [step for step in steps if isinstance(step, Call)]
    call = calls[-1]
    given = call.arguments
    returned = observations[-1].returned if len(observations) == len(calls) else None
    yours = returned if isinstance(returned, list) else []
    settings = f"{given['mode']} mode\nwindow {given['window']}\ndelay {given['delay']}"
    if len(calls) > 1:
        settings = f"call {len(calls)}\n{settings}"
    rows = [("", settings, "", "", "", "")]
    for number, batches in enumerate(_modelled(call)):
        first = batches[0]
        rows.append(
            (
                str(number),
                listed(_event(Event(**event)) for event in given["batches"][number]),
                f"{first.watermark} -> {first.next_watermark}",
                listed(map(_event, first.late)),
                _rows(_emitted(batches)),
                _rows(yours[number]) if number < len(yours) else "(no list)",
            )
        )
    return Table(("batch", "events", "watermark", "dropped", "Spark emits", "yours"), tuple(rows))


def _key(key: object) -> str:
    return key if isinstance(key, str) and key.isalnum() else repr(key)


def _event(event: Event) -> str:
    return f"{_key(event.key)} {event.ts}"


def _rows(rows: object) -> str:
    def told(row: object) -> str:
        if isinstance(row, Mapping) and row.keys() == set(FIELDS):
            return f"{row['start']!r}..{row['end']!r} {_key(row['key'])}={row['count']!r}"
        return f"{row!r:.40}"

    return listed(map(told, rows)) if isinstance(rows, list) else f"{rows!r:.40}"
