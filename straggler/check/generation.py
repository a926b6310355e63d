"""Generates histories. Each one leans hard on a few abilities, and leaves the others alone."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random
from typing import Any, TypeVar

from straggler.check import abilities
from straggler.check.abilities import Ability
from straggler.check.durations import DAY, HOUR, MINUTE, SECOND, UNBOUNDED, ZERO
from straggler.check.history import Change, Evolve, History, Offset, RunAt, changes
from straggler.check.promises import InputPromise
from straggler.check.referee import Referee, Rules
from straggler.check.timeline import Timeline, period_start
from straggler.check.values import Palette, Stock, needing

SMALL_RUNS = 3
SMALL_CHANGES = 4
CROWD = 24
_TRIES = 6

Item = TypeVar("Item")


@dataclass(frozen=True)
class World:
    """All that a model's histories are drawn from."""

    rules: Rules
    timeline: Timeline
    stocks: Mapping[str, Stock]

    def history(self, rng: Random, small: bool, without: Collection[Ability] = ()) -> History:
        chosen = [each for each in abilities.OF_INPUTS if rng.random() < 0.55]
        count = rng.choice((2, SMALL_RUNS) if small else (3, 4, 4, 5, 6))
        on_a_ladder = rng.random() < (0.25 if self.timeline.probes.has_windows else 0.08)
        clocks = self.timeline.runs(rng, count, quickly=on_a_ladder)
        loads = [rng.choice((0, 1, 1, 1, 2, 2) if small else (0, 1, 1, 2, 2, 3)) for _ in clocks]
        if not small:
            loads = [load + rng.randrange(len(self.stocks) or 1) * bool(load) for load in loads]
            loads[0] += rng.randrange(3) * bool(loads[0])
        style = _Style(chosen, variety=rng.choice((1, 2, 2, 3)), at_the_bounds=rng.random() < 0.45)
        if on_a_ladder:
            step = rng.choice(self.timeline.scales) * rng.choice((0.75, 0.75, 1))
            rungs = [clocks[0] - HOUR - number * step for number in range(rng.choice((3, 4)))]
            rungs = [*rungs[::-2], *rungs[-2::-2]] if rng.random() < 0.6 else rng.sample(rungs, 3)
            style = replace(style, chosen=[*chosen, abilities.LATE_ROW], variety=1, rungs=rungs)
        elif rng.random() < 0.3:
            scales = self.timeline.scales
            style = replace(
                style, age=rng.choice([scales[-1], *scales]) * rng.choice((1, 2)) + 2 * DAY
            )
        if style.rungs or style.age:
            loads = [2 if small else max(loads[0], 2), *(max(load, 1) for load in loads[1:])]
        else:
            loads[0] *= rng.random() > 0.12
        style = replace(style, chosen=[each for each in style.chosen if each not in without])
        return _Writer(self, rng, style).write(clocks, loads, SMALL_CHANGES if small else 4 * CROWD)

    def crowd(self, rng: Random) -> History:
        """One run on many plain rows, to see what the model makes of them."""
        clock = self.timeline.runs(rng, 2)[-1]
        return _Writer(self, rng, _Style([], variety=6)).write([clock], [CROWD], 4 * CROWD)


@dataclass(frozen=True)
class _Style:
    """What one history leans on."""

    chosen: Sequence[Ability]
    variety: int
    """How many sample rows its rows are modelled on."""
    at_the_bounds: bool = False
    """Rows are either on time or as late as they may be."""
    rungs: Sequence[datetime] = ()
    """Event times a little under an interval apart. Rows of one group on them, in any order, fill
    in each other's gaps, which is what splits or joins a session and moves a `lag()`."""
    age: timedelta = ZERO
    """The first row is this old, and later changes go for it once newer rows have moved on."""


class _Writer:
    def __init__(self, world: World, rng: Random, style: _Style) -> None:
        self._world, self._rng, self._style = world, rng, style
        self._inputs = world.rules.inputs
        self._referee = Referee(world.rules)
        self._palettes = {
            name: Palette(stock, rng, style.variety, abilities.NULLS in style.chosen)
            for name, stock in world.stocks.items()
        }
        self._issued: defaultdict[tuple[str, str], int] = defaultdict(int)
        self._passed_over: defaultdict[str, list[Any]] = defaultdict(list)
        """Keys that were skipped or referred to, which a later row may take."""
        self._awaited: dict[str, list[Any]] = {}
        """Of those, the keys that a run has seen referred to."""
        self._held_back: list[Change] = []
        self._entities = 0
        self._clock = datetime.min

    def write(self, clocks: Sequence[datetime], loads: Sequence[int], most: int) -> History:
        referee = self._referee
        for self._clock, load in zip(clocks, loads, strict=True):
            for _ in range(load if self._inputs else 0):
                if len(changes(referee.history)) < most:
                    self._evolve_perhaps()
                    any(self._add_change() for _ in range(_TRIES))
            accepted = referee.accept(RunAt(self._clock))
            assert accepted, "The timeline gave a run that the promises do not allow"
            for name in filter(self._world.rules.is_referred_to, self._inputs):
                self._awaited.setdefault(name, []).extend(self._passed_over.pop(name, []))
        return referee.history

    def _uses(self, ability: Ability, promise: InputPromise, chance: float = 1) -> bool:
        wanted = ability in self._style.chosen and ability.promised(promise)
        return wanted and self._rng.random() < chance

    def _pick(self, oldest_first: Sequence[Item]) -> Item:
        aged = self._style.age and self._referee.last_run and self._rng.random() < 0.7
        return oldest_first[0] if aged else self._rng.choice(oldest_first)

    def _evolve_perhaps(self) -> None:
        for promise in self._inputs.values():
            if self._referee.last_run and self._uses(abilities.SCHEMA_CHANGE, promise, 0.6):
                column = self._rng.choice(sorted(promise.may_become))
                self._referee.accept(Evolve(promise.name, column))

    def _add_change(self) -> bool:
        rng = self._rng
        awaited = [name for name, keys in self._awaited.items() if keys]
        names = awaited if awaited and rng.random() < 0.5 else list(self._inputs)
        promise = self._inputs[rng.choice(names)]
        at = self._arrival(promise)
        same_day_only = self._world.rules.same_day_only and self._referee.last_run
        if at >= self._clock or (same_day_only and at.date() < self._clock.date()):
            return False
        held = [each for each in self._held_back if each.input == promise.name]
        if held and rng.random() < 0.5:
            self._held_back.remove(held[0])
            return self._referee.accept(replace(held[0], at=at))

        known = list(self._referee.entities[promise.name].values())
        kinds = (abilities.REDELIVERY, abilities.UPDATE, abilities.TOMBSTONE, abilities.HARD_DELETE)
        possible = [kind for kind in kinds if self._uses(kind, promise)]
        if self._uses(abilities.OUT_OF_ORDER, promise):
            possible.append(abilities.UPDATE)
        if not known or not possible or rng.random() < 0.45:
            return self._add_entity(promise, at, ())
        kind, versions = rng.choice(possible), self._pick(known)
        newest = max(versions, key=lambda each: each.version)
        if kind is abilities.REDELIVERY:
            return self._referee.accept(replace(rng.choice(versions), at=at))
        if kind is abilities.HARD_DELETE:
            return self._referee.accept(replace(newest, at=at, erases=True))
        return self._add_version(promise, newest, at, kind is abilities.TOMBSTONE)

    def _add_entity(self, promise: InputPromise, at: datetime, waiting: Sequence[str]) -> bool:
        """`waiting` holds the inputs whose rows are being made and need this one first."""
        rng, stock = self._rng, self._world.stocks[promise.name]
        event = self._event_time(promise, at)
        changed = max(self._change_time(promise, at), min(event, at))
        values = self._palettes[promise.name].row()
        for column in stock.promise.unique:
            if column in values and column not in promise.links:
                values[column] = self._issue(promise, column)
        self._give_key(promise, values, is_late=event < at)
        for column, link in promise.links.items():
            if link.input in self._inputs and values[column] is not None:
                values[column] = self._parent_key(promise, column, at, waiting)
        for column, value in values.items():
            # Something that has happened cannot be stamped later than the row that reports it.
            if isinstance(value, Offset) and column.lower().endswith("_at"):
                values[column] = Offset(min(value.by, max(changed - event, ZERO)))
        for column in promise.stamps:
            nullable = column in promise.nullable and column != promise.arrival
            if nullable and self._uses(abilities.NULLS, promise, 0.4):
                values[column] = None

        self._entities += 1
        evolved = self._evolved(promise, self._referee.evolved[promise.name])
        change = Change(promise.name, self._entities, at, event, changed, values, evolved=evolved)
        if self._uses(abilities.OUT_OF_ORDER, promise, 0.3) and not waiting:
            first = replace(change, changed=changed - MINUTE)
            return self._add_version(promise, first, at, rng.random() < 0.2, held_back=True)
        if not self._referee.accept(change):
            return False
        for child in self._inputs.values():
            owned = any(link.input == promise.name for link in child.links.values())
            if owned and not child.stamps and not waiting and rng.random() < 0.7:
                self._add_entity(child, at, [promise.name])
        return True

    def _add_version(
        self,
        promise: InputPromise,
        newest: Change,
        at: datetime,
        tombstone: bool,
        held_back: bool = False,
    ) -> bool:
        """With `held_back`, `newest` has not been sent, and arrives after its successor."""
        changed = max(self._change_time(promise, at), newest.changed + SECOND)
        if not held_back and self._uses(abilities.OUT_OF_ORDER, promise, 0.5):
            between = max(changed - MINUTE, newest.changed + SECOND)
            newest, held_back = self._corrected(promise, newest, at, between), True
            changed = max(changed, between + SECOND)
        change = self._corrected(promise, newest, at, changed)
        if tombstone and promise.tombstone:
            kept = {c: value for c, value in newest.values.items() if c != promise.changed_at}
            change = replace(change, event=newest.event, values=kept | dict(promise.tombstone))
        if not self._referee.accept(change):
            return False
        self._held_back += [newest] * held_back
        return True

    def _corrected(
        self, promise: InputPromise, old: Change, at: datetime, changed: datetime
    ) -> Change:
        rng, mutable = self._rng, promise.mutable
        values = {c: value for c, value in old.values.items() if c != promise.changed_at}
        event, evolved = old.event, dict(old.evolved)
        count = rng.choice((1, 1, 2, len(mutable)))
        for column in rng.sample(mutable, min(count, len(mutable))):
            if column == promise.event_time:
                event += rng.choice((-1, 1)) * rng.choice([DAY, *self._world.timeline.scales])
            elif column in self._referee.evolved[promise.name]:
                evolved |= self._evolved(promise, [column])
            elif column in promise.links and promise.links[column].input in self._inputs:
                values[column] = self._parent_key(promise, column, at, ())
            elif column in promise.unique and column in values:
                values[column] = self._issue(promise, column)
            elif column in promise.drawn:
                values[column] = self._palettes[promise.name].other(column, values[column])
        return Change(old.input, old.entity, at, event, changed, values, old.version + 1, evolved)

    def _evolved(self, promise: InputPromise, columns: Sequence[str]) -> dict[str, Any]:
        number = self._rng.randrange(1, 4)
        return {column: needing(promise.may_become[column], column, number) for column in columns}

    def _issue(self, promise: InputPromise, column: str) -> Any:
        self._issued[promise.name, column] += 1
        stock = self._world.stocks[promise.name]
        return stock.fresh(column, self._issued[promise.name, column] - 1)

    def _give_key(self, promise: InputPromise, values: dict[str, Any], is_late: bool) -> None:
        rng, name = self._rng, promise.name
        own = [c for c in promise.key if c in promise.drawn and c not in promise.links]
        if len(promise.key) > 1:
            # Parts come from the palette, so that keys often share some. A clash is refused.
            if own and rng.random() < 0.5:
                column = rng.choice(own)
                values[column] = self._palettes[name].other(column, values[column])
            elif own and rng.random() < 0.3:
                values[own[-1]] = self._issue(promise, own[-1])
        elif own and values[own[0]] is not None:
            unordered = self._uses(abilities.KEY_ORDER, promise)
            may_go_back = (is_late or unordered) and not self._world.rules.is_referred_to(name)
            waiting = self._awaited.get(name) or (self._passed_over[name] if may_go_back else [])
            if waiting and rng.random() < 0.8:
                values[own[0]] = waiting.pop(0)
                return
            skips = unordered or self._uses(abilities.LATE_ROW, promise)
            if skips and not self._world.rules.is_referred_to(name) and rng.random() < 0.4:
                self._passed_over[name].append(self._issue(promise, own[0]))
            values[own[0]] = self._issue(promise, own[0])

    def _parent_key(
        self, promise: InputPromise, column: str, at: datetime, waiting: Sequence[str]
    ) -> Any:
        rng, link = self._rng, promise.links[column]
        parent = self._inputs[link.input]
        if link.column not in parent.drawn:
            return None
        may_lag = link.may_lag and link.input not in waiting
        if may_lag and self._uses(abilities.LATE_REFERENCE, promise, 0.6):
            self._passed_over[link.input].append(self._issue(parent, link.column))
            return self._passed_over[link.input][-1]
        known = self._referee.entities[link.input]
        may_come_later = promise.stamps or self._uses(abilities.LATE_CHILD, promise)
        if link.input not in waiting and (not known or not may_come_later or rng.random() < 0.2):
            self._add_entity(parent, at, [*waiting, promise.name])
        keys = [versions[0].values[link.column] for versions in known.values()]
        if not keys:
            return None
        newest = link.input in waiting or not may_come_later or rng.random() < 0.3
        return keys[-1] if newest else self._pick(keys)

    def _arrival(self, promise: InputPromise) -> datetime:
        rng, last_run, clock = self._rng, self._referee.last_run, self._clock
        newest = self._referee.newest.get(promise.clock)
        if last_run and newest and newest < last_run and self._uses(abilities.TIE, promise, 0.6):
            return newest
        if self._style.age and not last_run:
            oldest = max(clock - self._style.age, self._world.rules.earliest)
            return clock - MINUTE if self._referee.history else oldest
        scale = rng.choice([HOUR, DAY, *self._world.timeline.scales])
        backlog = HOUR if self._style.rungs else rng.choice((1, 2)) * scale
        opens = last_run + MINUTE if last_run else clock - backlog
        if last_run and self._uses(abilities.LAGGING_FEED, promise, 0.5):
            return (newest or last_run - DAY) + MINUTE
        if last_run and self._world.rules.same_day_only:
            opens = max(opens, period_start(clock, "day"))
        opens = max(opens, newest or self._world.rules.earliest)
        minutes = max((clock - opens) // MINUTE, 1)
        return opens + rng.choice((0, rng.randrange(minutes), minutes - 1, minutes - 1)) * MINUTE

    def _event_time(self, promise: InputPromise, at: datetime) -> datetime:
        if self._uses(abilities.FUTURE_DATE, promise, 0.35):
            return at + self._rng.choice(
                [DAY, 30 * DAY, *(DAY + s for s in self._world.timeline.scales)]
            )
        if not self._uses(abilities.LATE_ROW, promise):
            return at
        others = [each.event for each in changes(self._referee.history)]
        within = [rung for rung in self._style.rungs if ZERO <= at - rung <= promise.late_by]
        if free := [rung for rung in within if rung not in others]:
            return free[0]
        return self._before(at, promise.late_by, others)

    def _change_time(self, promise: InputPromise, at: datetime) -> datetime:
        if not self._uses(abilities.LATE_CHANGE, promise):
            return at
        others = [each.changed for each in changes(self._referee.history)]
        return self._before(at, promise.changes_late_by, others)

    def _before(self, at: datetime, bound: timedelta, others: Sequence[datetime]) -> datetime:
        """A time within the bound: at its ends, or where the model's SQL draws a line."""
        rng, timeline = self._rng, self._world.timeline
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
