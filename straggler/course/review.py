"""The ideas on which a learner's answers have failed."""

from collections.abc import Sequence
from dataclasses import dataclass

from straggler.course import progress
from straggler.course.lab import Lab
from straggler.course.workspace import Workspace


@dataclass(frozen=True)
class ToReview:
    lab: str
    idea: str
    assumption: str
    case: str
    answers: int
    settled: bool
    seed: int
    """One on which this learner has not been graded in this lab."""


def to_review(workspace: Workspace, labs: Sequence[Lab]) -> list[ToReview]:
    found = []
    for lab in labs:
        record = progress.load(workspace, lab)
        assumptions = {idea.name: idea.assumption for idea in lab.spec.ideas}
        seed = max([0, *record.seeds]) + 1
        found += [
            ToReview(
                lab.id, idea, assumptions.get(idea, ""), each.case, each.answers, each.settled, seed
            )
            for idea, each in record.stumbles.items()
        ]
    return found
