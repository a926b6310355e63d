"""The `lateness` and `reconcile` commands."""

import re
from collections.abc import Sequence

from straggler.cli.console import show, show_json
from straggler.core.errors import UNCHECKED_EXIT, BadInput
from straggler.core.results import exit_code
from straggler.drivers.reading.source import Place
from straggler.drivers.reading.spelling import Conventions
from straggler.report.lateness import lateness_json, lateness_lines
from straggler.report.reconciliation import reconciliation_json, reconciliation_lines
from straggler.tools.lateness.delays import Selection
from straggler.tools.lateness.measure import measure_lateness
from straggler.tools.lateness.questions import read_lookback, read_share
from straggler.tools.reconcile import compare
from straggler.tools.reconcile.results import Request


def lateness(
    place: Place,
    selection: Selection,
    lookbacks: Sequence[str],
    shares: Sequence[str],
    conventions: Conventions,
    as_json: bool,
) -> int:
    questions = [read_lookback(each) for each in lookbacks], [read_share(each) for each in shares]
    result = measure_lateness(place, selection, *questions, conventions)
    if as_json:
        show_json(lateness_json(result))
    else:
        show(*lateness_lines(result))
    return 0 if result.rows else UNCHECKED_EXIT


def reconcile(request: Request, as_json: bool) -> int:
    result = compare.reconcile(request)
    if as_json:
        show_json(reconciliation_json(result))
    else:
        show(*reconciliation_lines(result))
    return exit_code([result.verdict])


def names(given: Sequence[str] | None) -> list[str]:
    """Columns from an option that may be repeated, or hold a list with commas."""
    split = (re.split(r"(?<!\\),", each) for each in given or ())
    return [name.replace("\\,", ",") for listed in split for name in listed]


def conditions(given: Sequence[str] | None) -> list[tuple[str, str]]:
    parts = [each.partition("=") for each in given or ()]
    for column, equals, _ in parts:
        if not equals:
            raise BadInput(f"--where is {column!r}. Write it as COLUMN=VALUE.")
    return [(column, value.strip()) for column, _, value in parts]
