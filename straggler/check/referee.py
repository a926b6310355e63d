"""Decides whether the promises allow a history, and which abilities it uses.

The generator and the shrinker only propose. Whatever they propose comes through here, so a
history that a source cannot produce is never shown.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from straggler.check import abilities
from straggler.check.abilities import Use
from straggler.check.history import Change, Event, Evolve, History, RunAt, row_of
from straggler.check.promises import InputPromise, Link
from straggler.core.durations import ZERO, tell_duration
from straggler.core.steps import Row

Found = tuple[abilities.Ability, str]
"""An ability that a change uses, and a remark for the story."""


@dataclass(frozen=True)
class Rules:
    inputs: Mapping[str, InputPromise]
    """The inputs that get deliveries."""
    daily: bool = False
    earliest: datetime = datetime.min
    overnight: bool = False

    @property
    def same_day_only(self) -> bool:
        """Whether each day's last run comes after that day's last load."""
        return self.daily and not self.overnight

    def is_referred_to(self, name: str) -> bool:
        return any(
            link.input == name for each in self.inputs.values() for link in each.links.values()
        )


class _Refused(Exception):
    pass


def _require(condition: object) -> None:
    if not condition:
        raise _Refused


def assess(history: History, rules: Rules) -> list[list[Use]] | None:
    """What each event uses, or None if the history is not allowed."""
    referee = Referee(rules)
    if history and isinstance(history[-1], RunAt) and all(map(referee.accept, history)):
        return referee.uses
    return None


class Referee:
    """Takes a history one event at a time. A refused event leaves it as it was."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.history: list[Event] = []
        self.uses: list[list[Use]] = []
        self.last_run: datetime | None = None
        self.entities: dict[str, dict[int, list[Change]]] = {name: {} for name in rules.inputs}
        self.evolved: defaultdict[str, list[str]] = defaultdict(list)
        self.newest: dict[str, datetime] = {}
        """The latest arrival on each clock."""
        self._newest_seen: dict[str, datetime] = {}
        self._load: list[Change | Evolve] = []
        self._keys: dict[str, dict[tuple[Any, ...], int]] = {name: {} for name in rules.inputs}

    def accept(self, event: Event) -> bool:
        try:
            if isinstance(event, RunAt):
                uses = list(self._run_uses(event))
                self._forgive_early_children()
                self.last_run, self._newest_seen, self._load = event.clock, dict(self.newest), []
            elif isinstance(event, Evolve):
                _require(event.column not in self.evolved[event.input])
                uses = [Use(abilities.SCHEMA_CHANGE, event.input)]
                self.evolved[event.input].append(event.column)
                self._load.append(event)
            else:
                uses = self._accept_change(event, self.rules.inputs[event.input])
        except _Refused:
            return False
        self.history.append(event)
        self.uses.append(uses)
        return True

    def _run_uses(self, run: RunAt) -> Iterator[Use]:
        arrivals = [each.at for each in self._load if isinstance(each, Change)]
        _require(all(at < run.clock for at in arrivals))
        if not self._load:
            yield Use(abilities.RERUN if self.last_run else abilities.EMPTY_FIRST_BUILD)
        if self.last_run:
            _require(run.clock > self.last_run)
            if (run.clock.date() - self.last_run.date()).days > 1:
                _require(not self.rules.daily)
                yield Use(abilities.SKIPPED_DAY)
            elif any(at.date() < run.clock.date() for at in arrivals):
                _require(not self.rules.same_day_only)
                yield Use(abilities.OVERNIGHT)

    def _forgive_early_children(self) -> None:
        """A row that came before its parent, but in the same load, was never seen without it."""
        for place in range(len(self.history) - len(self._load), len(self.history)):
            change = self.history[place]
            if isinstance(change, Change):
                promise = self.rules.inputs[change.input]
                row = row_of(change, promise)
                if all(
                    self._parents(link, row[column]) != [] for column, link in promise.links.items()
                ):
                    kept = (
                        use
                        for use in self.uses[place]
                        if use.ability is not abilities.LATE_REFERENCE
                    )
                    self.uses[place] = list(kept)

    def _parents(self, link: Link, value: Any) -> list[Change] | None:
        """The first arrivals of the rows referred to, or None if no row is called for."""
        if link.input not in self.entities or value is None:
            return None
        firsts = (versions[0] for versions in self.entities[link.input].values())
        return [first for first in firsts if str(first.values.get(link.column)) == str(value)]

    def _accept_change(self, change: Change, promise: InputPromise) -> list[Use]:
        row = row_of(change, promise)
        key = tuple(row[column] for column in promise.key) or (change.entity,)
        earlier = self.entities[change.input].get(change.entity, [])
        _require(self._keys[change.input].get(key, change.entity) == change.entity)
        _require(bool(earlier) == (key in self._keys[change.input]))
        _require(change.evolved.keys() <= set(self.evolved[change.input]))
        _require(not any(each.erases for each in earlier))

        found = list(self._arrival_uses(change, promise))
        if change.erases:
            _require(earlier)
            found = [(abilities.HARD_DELETE, "")]
        else:
            found += self._later_uses(change, earlier, promise) if earlier else []
            found += self._first_uses(change, key, promise) if not earlier else []
            found += self._value_uses(change, row, promise, is_first=not earlier)
        for ability, _ in found:
            _require(ability is abilities.LAGGING_FEED or ability.promised(promise))

        self.entities[change.input][change.entity] = [*earlier, change]
        self._keys[change.input][key] = change.entity
        self._load.append(change)
        if not change.erases:
            self.newest[promise.clock] = change.at
        return [Use(ability, change.input, remark) for ability, remark in found]

    def _arrival_uses(self, change: Change, promise: InputPromise) -> Iterator[Found]:
        _require(change.at >= self.newest.get(promise.clock, self.rules.earliest))
        if not self.last_run:
            return
        seen = self._newest_seen.get(promise.clock)
        stamps = promise.stamps.get(
            promise.arrival or promise.changed_at or promise.event_time or ""
        )
        tied = seen and stamps and stamps.floor(change.at) == stamps.floor(seen)
        if tied and not change.erases:
            yield abilities.TIE, "ties with the last load"
        if change.at <= self.last_run and not (tied and change.at == seen and not change.erases):
            _require(len({each.clock for each in self.rules.inputs.values()}) > 1 and stamps)
            yield abilities.LAGGING_FEED, "its feed lags"

    def _first_uses(
        self, change: Change, key: tuple[Any, ...], promise: InputPromise
    ) -> Iterator[Found]:
        delay = _delay(change.event, change.at, promise.event_time, promise)
        _require(delay <= promise.late_by)
        if delay > ZERO:
            yield abilities.LATE_ROW, f"{tell_duration(delay)} late"
        numbered = len(promise.key) == 1 and isinstance(key[0], int)
        borrowed = (
            self.rules.is_referred_to(promise.name) or set(promise.key) & promise.links.keys()
        )
        keys = [other for other in self._keys[change.input] if other != (None,)]
        if numbered and not borrowed and any(other > key for other in keys):
            # Keys are handed out as events happen, so with an event time a lower one is late.
            _require(promise.arrival not in promise.key)
            if delay <= ZERO:
                yield abilities.KEY_ORDER, "a lower key than before"

    def _later_uses(
        self, change: Change, earlier: list[Change], promise: InputPromise
    ) -> Iterator[Found]:
        newest = max(earlier, key=lambda each: each.version)
        if promise.arrival in promise.key and not promise.in_place:
            _require(change.entity == max(self.entities[change.input]))
        if change.version < newest.version:
            _require(not promise.in_place)
            yield abilities.OUT_OF_ORDER, "older than a version already sent"
        if original := next((each for each in earlier if each.version == change.version), None):
            _require(_content(change) == _content(original))
            yield abilities.REDELIVERY, "a copy"
            return

        row = row_of(change, promise)
        # With no version column, or when rows are replaced, the stamp is what tells them apart.
        stamp = promise.changed_at or (promise.arrival if not promise.counted_version else None)
        for other in earlier:
            older, newer = sorted((other, change), key=lambda each: each.version)
            _require(not _is_tombstone(older, promise) and older.changed < newer.changed)
            other_row = row_of(other, promise)
            if stamp in promise.stamps and not promise.counted_version:
                _require(other_row[stamp] != row[stamp])
            free = {*promise.mutable, *promise.tombstone, promise.version}
            free |= {promise.arrival, promise.changed_at}
            _require(all(other_row.get(c) == row.get(c) for c in {*row, *other_row} - free))
        any_live = any(not _is_tombstone(each, promise) for each in earlier)
        if any_live and not _is_tombstone(change, promise):
            yield abilities.UPDATE, "a correction" if change.version > newest.version else ""

    def _value_uses(
        self, change: Change, row: Row, promise: InputPromise, is_first: bool
    ) -> Iterator[Found]:
        _require(change.changed <= change.at and change.event >= self.rules.earliest)
        _require(change.changed >= self.rules.earliest)
        delay = _delay(change.changed, change.at, promise.changed_at, promise)
        _require(delay <= promise.changes_late_by)
        if delay > ZERO:
            yield abilities.LATE_CHANGE, f"changed {tell_duration(delay)} before it came"
        if _delay(change.event, change.at, promise.event_time, promise) < ZERO:
            yield abilities.FUTURE_DATE, "dated in the future"
        if _is_tombstone(change, promise):
            _require(not is_first or promise.out_of_order)
            yield abilities.TOMBSTONE, "a tombstone"
        for column in promise.sample.columns:
            if row[column] is None and column not in promise.always_null:
                _require(column in promise.nullable)
                yield abilities.NULLS, ""
        yield from self._link_uses(row, promise, is_first)

    def _link_uses(self, row: Row, promise: InputPromise, is_first: bool) -> Iterator[Found]:
        comes_with_parent = []
        for column, link in promise.links.items():
            parents = self._parents(link, row[column])
            if parents is None:
                continue
            if not parents:
                _require(link.may_lag)
                yield abilities.LATE_REFERENCE, f"its {link.input} row has not come"
            if self.rules.inputs[link.input].stamps:
                comes_with_parent.append(not parents or parents[0] in self._load)
        if is_first and comes_with_parent and not any(comes_with_parent) and not promise.stamps:
            yield abilities.LATE_CHILD, "its parent came in an earlier load"


def _delay(time: datetime, at: datetime, column: str | None, promise: InputPromise) -> timedelta:
    """From a stamp to the arrival, in whole days if the stamp is a date."""
    stamps = promise.stamps.get(column or "")
    if not stamps or column == promise.arrival:
        return ZERO
    return stamps.floor(at) - stamps.floor(time)


def _content(change: Change) -> tuple[Any, ...]:
    return change.event, change.changed, change.values, change.evolved


def _is_tombstone(change: Change, promise: InputPromise) -> bool:
    marks = promise.tombstone.items()
    return bool(marks) and all(change.values.get(column) == mark for column, mark in marks)
