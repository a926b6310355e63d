"""Writes one history, by proposing changes until the referee accepts them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from random import Random
from typing import Any, TypeVar

from straggler.check import abilities
from straggler.check.abilities import Ability
from straggler.check.history import Change, Evolve, History, Offset, RunAt, changes
from straggler.check.promises import InputPromise
from straggler.check.referee import Referee, Rules
from straggler.check.style import Style
from straggler.check.timeline import Timeline
from straggler.check.timing import Timing
from straggler.check.values import Palette, Stock, needing
from straggler.core.durations import DAY, MINUTE, SECOND, ZERO

_TRIES = 6

Item = TypeVar("Item")


class Writer:
    def __init__(
        self,
        rules: Rules,
        timeline: Timeline,
        stocks: Mapping[str, Stock],
        rng: Random,
        style: Style,
    ) -> None:
        self._rules, self._timeline, self._stocks = rules, timeline, stocks
        self._rng, self._style = rng, style
        self._inputs = rules.inputs
        self._referee = Referee(rules)
        self._timing = Timing(timeline, self._referee, rng, style)
        self._palettes = {
            name: Palette(stock, rng, style.variety, abilities.NULLS in style.chosen)
            for name, stock in stocks.items()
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
            for name in filter(self._rules.is_referred_to, self._inputs):
                self._awaited.setdefault(name, []).extend(self._passed_over.pop(name, []))
        return referee.history

    def _uses(self, ability: Ability, promise: InputPromise, chance: float = 1) -> bool:
        return self._style.uses(self._rng, ability, promise, chance)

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
        at = self._timing.arrival(promise, self._clock)
        same_day_only = self._rules.same_day_only and self._referee.last_run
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
        rng, stock = self._rng, self._stocks[promise.name]
        event = self._timing.event_time(promise, at)
        changed = max(self._timing.change_time(promise, at), min(event, at))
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
        changed = max(self._timing.change_time(promise, at), newest.changed + SECOND)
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
                event += rng.choice((-1, 1)) * rng.choice([DAY, *self._timeline.scales])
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
        stock = self._stocks[promise.name]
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
            may_go_back = (is_late or unordered) and not self._rules.is_referred_to(name)
            waiting = self._awaited.get(name) or (self._passed_over[name] if may_go_back else [])
            if waiting and rng.random() < 0.8:
                values[own[0]] = waiting.pop(0)
                return
            skips = unordered or self._uses(abilities.LATE_ROW, promise)
            if skips and not self._rules.is_referred_to(name) and rng.random() < 0.4:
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
