"""Chooses when a row arrives, and how late it is."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random

from straggler.check import abilities
from straggler.check.history import changes
from straggler.check.promises import InputPromise
from straggler.check.referee import Referee
from straggler.check.style import Style
from straggler.check.timeline import Timeline, period_start
from straggler.core.durations import DAY, HOUR, MINUTE, UNBOUNDED, ZERO

_TRIES = 6


class Timing:
    def __init__(self, timeline: Timeline, referee: Referee, rng: Random, style: Style) -> None:
        self._timeline, self._referee, self._rng, self._style = timeline, referee, rng, style

    def arrival(self, promise: InputPromise, clock: datetime) -> datetime:
        rng, last_run = self._rng, self._referee.last_run
        newest = self._referee.newest.get(promise.clock)
        if (
            last_run
            and newest
            and newest < last_run
            and self._style.uses(rng, abilities.TIE, promise, 0.6)
        ):
            return newest
        if self._style.age and not last_run:
            oldest = max(clock - self._style.age, self._referee.rules.earliest)
            return clock - MINUTE if self._referee.history else oldest
        scale = rng.choice([HOUR, DAY, *self._timeline.scales])
        backlog = HOUR if self._style.rungs else rng.choice((1, 2)) * scale
        opens = last_run + MINUTE if last_run else clock - backlog
        if last_run and self._style.uses(rng, abilities.LAGGING_FEED, promise, 0.5):
            return (newest or last_run - DAY) + MINUTE
        if last_run and self._referee.rules.same_day_only:
            opens = max(opens, period_start(clock, "day"))
        opens = max(opens, newest or self._referee.rules.earliest)
        minutes = max((clock - opens) // MINUTE, 1)
        return opens + rng.choice((0, rng.randrange(minutes), minutes - 1, minutes - 1)) * MINUTE

    def event_time(self, promise: InputPromise, at: datetime) -> datetime:
        if self._style.uses(self._rng, abilities.FUTURE_DATE, promise, 0.35):
            return at + self._rng.choice([DAY, 30 * DAY, *(DAY + s for s in self._timeline.scales)])
        if not self._style.uses(self._rng, abilities.LATE_ROW, promise, 1):
            return at
        others = [each.event for each in changes(self._referee.history)]
        within = [rung for rung in self._style.rungs if ZERO <= at - rung <= promise.late_by]
        if free := [rung for rung in within if rung not in others]:
            return free[0]
        return self._before(at, promise.late_by, others)

    def change_time(self, promise: InputPromise, at: datetime) -> datetime:
        if not self._style.uses(self._rng, abilities.LATE_CHANGE, promise, 1):
            return at
        others = [each.changed for each in changes(self._referee.history)]
        return self._before(at, promise.changes_late_by, others)

    def _before(self, at: datetime, bound: timedelta, others: Sequence[datetime]) -> datetime:
        """A time within the bound: at its ends, or where the model's SQL draws a line."""
        rng, timeline = self._rng, self._timeline
        if bound == UNBOUNDED:
            bound = 3 * max(timeline.scales) + rng.choice((4, 40, 400)) * DAY
        earliest = max(at - bound, timeline.earliest)
        if self._style.at_the_bounds:
            return rng.choice((at, earliest))
        for _ in range(_TRIES):
            anchor = rng.choice([at, *others[-4:], *others[-1:]])
            scale = rng.choice(timeline.scales)
            lines = [anchor, anchor - scale, anchor + scale, anchor - scale / 2, anchor + scale / 2]
            lines += [
                period_start(anchor, unit) for unit in ["day", *sorted(timeline.probes.periods)]
            ]
            lines += [
                at,
                earliest + rng.random() * (at - earliest),
                *sorted(timeline.probes.dates)[:2],
            ]
            time = rng.choice(lines).replace(microsecond=0) + rng.choice((-1, 0, 0, 1)) * MINUTE
            if earliest <= time <= at:
                return time
        return at
