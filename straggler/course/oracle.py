"""Loads a lab's `oracle.py`, and turns what it generates into cases."""

import runpy
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from straggler.core.cases import Case, Expectation
from straggler.core.checks import Judge
from straggler.core.records import Observation
from straggler.core.steps import Step
from straggler.core.tables import Table
from straggler.course.lab import Lab


@dataclass(frozen=True)
class Oracle:
    generate: Callable[[Random, Random], Sequence[Step]]
    expect: Callable[[Sequence[Step]], Sequence[Expectation]]
    allows: Callable[[Sequence[Step]], bool]
    judge: Judge | None
    describe: Callable[[Mapping[str, Any]], str] | None
    timeline: Callable[[Sequence[Step], Sequence[Observation]], Table | None] | None

    @classmethod
    def load(cls, lab: Lab) -> "Oracle":
        # What several oracles share is in the package `rules`, beside the labs.
        if str(lab.folder.parent) not in sys.path:
            sys.path.append(str(lab.folder.parent))
        names = runpy.run_path(str(lab.folder / "oracle.py"))
        return cls(
            names["generate"],
            names["expect"],
            names["allows"],
            names.get("judge"),
            names.get("describe"),
            names.get("timeline"),
        )

    def case(self, name: str, steps: Sequence[Step]) -> Case:
        return Case(name, steps, self.expect(steps))

    def generated_cases(self, seed: int, count: int) -> list[Case]:
        # The second generator starts the same for every case, so that cases can share a small
        # pool of vars. Replay needs one recording for each setting.
        return [
            self.case(
                f"generated case {number} (seed {seed})",
                self.generate(Random(f"{seed}:{number}"), Random(f"{seed}:pool")),
            )
            for number in range(1, count + 1)
        ]
