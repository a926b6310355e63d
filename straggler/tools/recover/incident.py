"""What an operator tells us about an incident. None always means that the input does not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

LONGEST_MINUTES = 86_400
_DAY_AND_CLOCK = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d.*")


def _moment(value: object) -> datetime:
    """Stricter than pydantic, which takes a day for its midnight, and YAML's 22:00 for 1970."""
    try:
        if _DAY_AND_CLOCK.fullmatch(str(value)):
            at = datetime.fromisoformat(re.sub(r" ?UTC$", "Z", str(value)))
            if 1970 <= at.year < 3000:
                return at.astimezone(UTC).replace(tzinfo=None) if at.tzinfo else at
    except ValueError:
        pass
    raise ValueError("give a day and a time, as in 2026-03-31 22:00")


def _said(value: object) -> str | None:
    if isinstance(value, dict | list | bool):
        raise ValueError("this should be text: put it in quotes")
    return None if value is None else str(value).strip() or None


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("this should be a whole number")
    return value


Moment = Annotated[datetime, BeforeValidator(_moment)]
Said = Annotated[str | None, BeforeValidator(_said)]
Count = Annotated[int, Field(ge=0, lt=2**63), BeforeValidator(_not_boolean)]
Units = Annotated[int, Field(ge=1, le=1_000_000), BeforeValidator(_not_boolean)]
Minutes = Annotated[int, Field(ge=0, le=LONGEST_MINUTES), BeforeValidator(_not_boolean)]
_LOWER = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


class Stated(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Loan(Stated):
    units: Units
    lender: Said = None
    until: Moment | None = None


class Criterion(Stated):
    check: Said = None
    owner: Said = None
    seen: Said = None


class OverWhen(Stated):
    data_reconciles: Criterion = Criterion()
    inputs_up: Criterion = Criterion()
    deadline_reachable: Criterion = Criterion()
    consumer_access_tried: Criterion = Criterion()
    operators_ready: Criterion = Criterion()


class Terms(Stated):
    """The content of `incident.yml`."""

    title: Said = None
    summary: Said = None
    lead: Said = None
    history_restored_to: Moment | None = None
    restore_reported: Annotated[Literal["success", "failure"], _LOWER] | None = None
    restart_at: Moment | None = None
    owned_units: Count | None = None
    borrowed: Loan | None = None
    validation_minutes: Minutes | None = None
    margin_minutes: Minutes | None = None
    agreed_by: Said = None
    over_when: OverWhen = OverWhen()


class Interval(Stated):
    interval_id: str
    expected_rows: Count | None = None
    expected_checksum: Said = None
    writers_stopped_at: Moment | None = None
    owner: Said = None


class Attempt(Stated):
    interval_id: str
    # A closed list, so that a success under another name is never read as no claim.
    state: Annotated[Literal["success", "failed", "running", "queued", "skipped"], _LOWER]


class Look(Stated):
    interval_id: str
    observed_at: Moment
    found: Annotated[Literal["complete", "partial", "nothing", "unreachable"], _LOWER]
    source: Said = None
    row_count: Count | None = None
    checksum: Said = None
    published_at: Moment | None = None


class NoticeReport(Stated):
    notice_id: str
    interval_id: str
    state: Annotated[Literal["sent", "unsent", "unknown"], _LOWER]
    observed_at: Moment | None = None
    source: Said = None


class Job(Stated):
    job_id: str
    kind: Annotated[Literal["publish", "notify", "work"], _LOWER]
    interval_id: Said = None
    after: Said = None
    priority: Count | None = None
    release_at: Moment | None = None
    minutes: Annotated[Minutes, Field(ge=1)] | None = None
    units: Units | None = None
    deadline: Moment | None = None
    owner: Said = None
    estimate_source: Said = None
    estimate_conditions: Said = None
    evidence: Said = None
    decided_by: Said = None
    fallback: Said = None
    stop_when: Said = None

    @property
    def follows(self) -> list[str]:
        return [name.strip() for name in re.split("[,;]", self.after or "") if name.strip()]


@dataclass(frozen=True)
class Incident:
    terms: Terms
    intervals: Sequence[Interval]
    history: Sequence[Attempt]
    publications: Sequence[Look]
    notices: Sequence[NoticeReport]
    jobs: Sequence[Job]
    notes: Sequence[str] = ()
    """What was in the files and was not read."""
