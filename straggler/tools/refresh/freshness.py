"""The freshness stage: `dbt source freshness`, with the limits that the project declares."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from straggler.core.results import Verdict
from straggler.tools.refresh import landing, warehouse
from straggler.tools.refresh.clock import choose_clock
from straggler.tools.refresh.dbt_command import last_results, run_dbt
from straggler.tools.refresh.folder import Folder
from straggler.tools.refresh.request import Request
from straggler.tools.refresh.results import Freshness, Outcome


def check_freshness(request: Request) -> Outcome:
    folder = request.folder
    landing.mirror_fixtures(folder)
    if not landing.rows_in(folder.deliveries):
        return Outcome(Verdict.FAIL, f"Nothing has been delivered. Put a file in {folder.inbox}.")
    with warehouse.opened(folder.database, read_only=False):
        clock = choose_clock(request)
    as_of = None if clock.kind == "real" else clock.time
    run = run_dbt(folder, "freshness", ["source", "freshness"], {"as_of": as_of})

    found = last_freshness(folder)
    if any(each.status == "error" for each in found):
        return Outcome(Verdict.FAIL, clock=clock, freshness=found, log=run.log)
    if not run.succeeded:
        return Outcome(Verdict.ERROR, run.complaint, log=run.log)
    if not found:
        message = "No source has a freshness limit. Give one an error_after in sources.yml."
        return Outcome(Verdict.UNCHECKED, message, log=run.log)
    return Outcome(Verdict.PASS, clock=clock, freshness=found, log=run.log)


def last_freshness(folder: Folder) -> list[Freshness]:
    return [_read(each) for each in last_results(folder, "freshness") if "criteria" in each]


def _read(result: Mapping[str, Any]) -> Freshness:
    newest = _in_utc(result["max_loaded_at"])
    return Freshness(
        source=result["unique_id"].split(".", 2)[2],
        status=result["status"],
        # dbt gives the year 1 for a source with no rows.
        newest=newest if newest.year > 1 else None,
        judged_at=_in_utc(result["snapshotted_at"]),
        warn_after=_limit(result["criteria"].get("warn_after")),
        error_after=_limit(result["criteria"].get("error_after")),
    )


def _in_utc(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC).replace(tzinfo=None)


def _limit(limit: Mapping[str, Any] | None) -> timedelta | None:
    if not limit or limit.get("count") is None or not limit.get("period"):
        return None
    return timedelta(**{f"{limit['period']}s": limit["count"]})
