"""Generates histories. Each one leans hard on a few abilities, and leaves the others alone."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from random import Random

from straggler.check import abilities
from straggler.check.abilities import Ability
from straggler.check.history import History
from straggler.check.referee import Rules
from straggler.check.style import Style
from straggler.check.timeline import Timeline
from straggler.check.values import Stock
from straggler.check.writer import Writer
from straggler.core.durations import DAY, HOUR

SMALL_RUNS = 3
SMALL_CHANGES = 4
CROWD = 24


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
        style = Style(chosen, variety=rng.choice((1, 2, 2, 3)), at_the_bounds=rng.random() < 0.45)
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
        return Writer(self.rules, self.timeline, self.stocks, rng, style).write(
            clocks, loads, SMALL_CHANGES if small else 4 * CROWD
        )

    def crowd(self, rng: Random) -> History:
        """One run on many plain rows, to see what the model makes of them."""
        clock = self.timeline.runs(rng, 2)[-1]
        return Writer(self.rules, self.timeline, self.stocks, rng, Style([], variety=6)).write(
            [clock], [CROWD], 4 * CROWD
        )
