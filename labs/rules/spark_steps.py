"""Reads the steps of a Spark lab's case as the model's events, and draws new cases."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from rules.spark_model import Event, MicroBatch, Operator, Output, Stream
from straggler.core.cases import Expectation, Holds, Judged
from straggler.core.steps import Deliver, Row, Run, Step

EPOCH = datetime(1970, 1, 1)
DAY = datetime(2026, 3, 2)
"""Nearly every event falls on this day, for which a timeline leaves the date out."""


class Feed(NamedTuple):
    """The columns of an input that the model reads."""

    key: str
    time: str
    side: str = ""


Feeds = Mapping[str, Feed]


class Turn(NamedTuple):
    """A run, with what was delivered since the one before."""

    deliveries: Sequence[Deliver]
    run: Run

    def events(self, feeds: Feeds) -> list[Event]:
        return [
            Event(row[feed.key], seconds(row[feed.time]), feed.side)
            for delivery in self.deliveries
            for feed in [feeds[delivery.input]]
            for row in delivery.rows
        ]


def seconds(time: datetime) -> int:
    return (time - EPOCH) // timedelta(seconds=1)


def moment(ts: int) -> datetime:
    return EPOCH + timedelta(seconds=ts)


def turns(steps: Sequence[Step]) -> list[Turn]:
    found: list[Turn] = []
    waiting: list[Deliver] = []
    for step in steps:
        if isinstance(step, Deliver):
            waiting.append(step)
        elif isinstance(step, Run):
            found.append(Turn(waiting, step))
            waiting = []
    return found


def is_paced(steps: Sequence[Step]) -> bool:
    """Each run has something to read, and no more than a file from each input."""
    return all(
        0 < len(turn.deliveries) == len({each.input for each in turn.deliveries if each.rows})
        for turn in turns(steps)
    )


def with_newest(steps: Sequence[Step], feeds: Feeds) -> Iterator[tuple[Event, dict[str, int]]]:
    """Each event, with each side's newest time in the batches before the event's own."""
    for number, turn in enumerate(every := turns(steps)):
        before = newest([event for each in every[:number] for event in each.events(feeds)], feeds)
        yield from ((event, before) for event in turn.events(feeds))


def all_events(steps: Sequence[Step], feeds: Feeds) -> list[Event]:
    return [event for turn in turns(steps) for event in turn.events(feeds)]


def newest(events: Sequence[Event], feeds: Feeds) -> dict[str, int]:
    return {
        feed.side: max((event.ts for event in events if event.side == feed.side), default=0)
        for feed in feeds.values()
    }


def modelled(steps: Sequence[Step], feeds: Feeds, operator: Operator) -> list[list[MicroBatch]]:
    """The micro-batches of each run."""
    stream, batches = Stream(operator), []
    for turn in turns(steps):
        if turn.run.vars.get("restart"):
            stream.restart()
        batches.append(stream.read(turn.events(feeds)))
    return batches


def emitted(steps: Sequence[Step], feeds: Feeds, operator: Operator) -> list[list[Output]]:
    """What each run emits, in a fixed order."""
    return [
        sorted((row for batch in batches for row in batch.output), key=repr)
        for batches in modelled(steps, feeds, operator)
    ]


def expectations(steps: Sequence[Step], rows: Sequence[Sequence[Row]]) -> list[Expectation]:
    """`only_metrics` lets a case reach the loss or the growth that wrong rows would come before."""
    return [
        Judged() if turn.run.vars.get("only_metrics") else Holds({"emitted": wanted})
        for turn, wanted in zip(turns(steps), rows, strict=True)
    ]


def grown(
    runs: int,
    draw: Callable[[Sequence[Step]], Sequence[Step]],
    allows: Callable[[Sequence[Step]], bool],
) -> list[Step]:
    """A case built a run at a time. A run that the contract does not cover is drawn again."""
    steps: list[Step] = []
    while len(turns(steps)) < runs:
        if allows(longer := [*steps, *draw(steps)]):
            steps = longer
    return steps
