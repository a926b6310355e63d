"""What one history leans on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from straggler.check.abilities import Ability
from straggler.check.promises import InputPromise
from straggler.core.durations import ZERO


@dataclass(frozen=True)
class Style:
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

    def uses(self, rng: Random, ability: Ability, promise: InputPromise, chance: float) -> bool:
        return ability in self.chosen and ability.promised(promise) and rng.random() < chance
