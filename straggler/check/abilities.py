"""The things that a source can do, in the order in which they best explain a failure."""

from collections.abc import Callable
from dataclasses import dataclass

from straggler.check.promises import InputPromise
from straggler.core.durations import ZERO


@dataclass(frozen=True)
class Ability:
    name: str
    """In the plural, for a list of what a search covered."""
    doing: str
    off: str
    """The line of straggler.yml that turns it off."""
    fault: str
    lab: str
    promised: Callable[[InputPromise], bool] = lambda promise: False


SCHEMA_CHANGE = Ability(
    "schema changes",
    "add or widen a column",
    "may_become: {}",
    "the table does not follow a change in its input's columns",
    "etl-backfill",
    lambda promise: bool(promise.may_become),
)
HARD_DELETE = Ability(
    "hard deletes",
    "delete a row without a trace",
    "deletes: none",
    "a row that left the source stays in the table",
    "etl-deletes",
    lambda promise: promise.deletes == "hard",
)
TOMBSTONE = Ability(
    "tombstones",
    "send a tombstone",
    "deletes: none",
    "a delete does not reach the table, or does not last",
    "etl-deletes",
    lambda promise: bool(promise.tombstone),
)
OUT_OF_ORDER = Ability(
    "versions out of order",
    "send a lower version after a higher one",
    "out_of_order: false",
    "an old version replaces a newer one",
    "etl-late-sql",
    lambda promise: promise.out_of_order,
)
REDELIVERY = Ability(
    "redeliveries",
    "send the same row again",
    "redelivery: false",
    "a repeated row is not taken once",
    "etl-late-sql",
    lambda promise: promise.redelivery,
)
NULLS = Ability(
    "NULLs",
    "leave a column NULL",
    "nullable: []",
    "NULL matches nothing, not even NULL",
    "etl-reconcile",
    lambda promise: bool(promise.nullable),
)
LATE_REFERENCE = Ability(
    "facts before their dimension",
    "refer to a row that has not arrived yet",
    "references: {}",
    "a row is not joined again when its dimension arrives",
    "etl-backfill",
    lambda promise: any(link.may_lag for link in promise.links.values()),
)
LATE_CHILD = Ability(
    "rows after their parent's load",
    "send a row in a later load than the row that it refers to",
    "after_parent: false",
    "a row that joins an old one is missed, since nothing shows that the old one has changed",
    "etl-totals",
    lambda promise: promise.after_parent,
)
KEY_ORDER = Ability(
    "keys out of order",
    "send a lower key after a higher one",
    "arrival: {key}",
    "a key serves as the watermark, but keys do not arrive in order",
    "etl-late",
    lambda promise: not promise.event_time and promise.arrival not in promise.key,
)
LAGGING_FEED = Ability(
    "lagging feeds",
    "lag behind another input's clock",
    'clock: ""  # on every input of the model',
    "one watermark serves feeds that move at different speeds",
    "etl-checkpoint",
    lambda promise: bool(promise.clock),
)
FUTURE_DATE = Ability(
    "future dates",
    "date a row later than its arrival",
    "future_dates: false",
    "a date in the future moves the watermark past rows still to come",
    "etl-late",
    lambda promise: promise.future_dates,
)
LATE_CHANGE = Ability(
    "late changes",
    "deliver a change some time after it was made",
    "changes_late_by: 0h",
    "a late change falls behind the watermark",
    "etl-late",
    lambda promise: promise.changes_late_by > ZERO,
)
LATE_ROW = Ability(
    "late rows",
    "deliver a row some time after its event",
    "late_by: 0h",
    "a late row falls outside what the run reads or recomputes",
    "etl-late",
    lambda promise: promise.late_by > ZERO,
)
UPDATE = Ability(
    "corrections",
    "change a row that it has already sent",
    "updates: none",
    "a correction is missed, or what it replaces stays behind",
    "etl-totals",
    lambda promise: promise.updates != "none",
)
TIE = Ability(
    "loads split across runs",
    "give a new row the newest stamp that an earlier run saw",
    "arrival_ties: false",
    "a row that ties with the watermark is skipped",
    "etl-late",
    lambda promise: promise.arrival_ties,
)
SKIPPED_DAY = Ability(
    "skipped days",
    "go a day without a run",
    "runs: daily",
    "the window follows the clock, so what a skipped run would have read is lost",
    "etl-backfill",
)
OVERNIGHT = Ability(
    "loads after the day's last run",
    "get a load after the day's last run",
    "runs: daily, overnight: false",
    "the window follows the clock, and a row that waits overnight falls out of it",
    "etl-backfill",
)
EMPTY_FIRST_BUILD = Ability(
    "empty first builds",
    "",
    "",
    "an empty table gives a NULL watermark, which no row passes; `coalesce` it with an early time",
    "etl-late-sql",
)
RERUN = Ability(
    "reruns with nothing new",
    "",
    "",
    "rows that are read again are added twice, or recomputed without the rest that they need",
    "etl-partition",
)

OF_INPUTS = (
    *(SCHEMA_CHANGE, HARD_DELETE, TOMBSTONE, OUT_OF_ORDER, REDELIVERY, NULLS, LATE_REFERENCE),
    *(LATE_CHILD, KEY_ORDER, LAGGING_FEED, FUTURE_DATE, LATE_CHANGE, LATE_ROW, UPDATE, TIE),
)
OF_THE_CLOCK = (SKIPPED_DAY, OVERNIGHT)
ALL = (*OF_INPUTS, *OF_THE_CLOCK, EMPTY_FIRST_BUILD, RERUN)


@dataclass(frozen=True)
class Use:
    ability: Ability
    input: str = ""
    remark: str = ""
    off: str = ""
