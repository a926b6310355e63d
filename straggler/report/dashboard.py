"""The dashboard: one HTML page that needs no other file."""

import base64
import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from straggler.report import dashboard_charts as charts
from straggler.report import refresh_words as words
from straggler.report.text import counted, printable
from straggler.tools.refresh.figures import Figures, Reconciliation, Run, Stragglers

_TEMPLATES = Path(__file__).parent / "templates"
_CLOCKS = {"real": "At", "given": "As of", "sample": "At the sample's own time,"}


@dataclass(frozen=True)
class Tile:
    id: str
    title: str
    value: str
    detail: str
    state: str
    """`good`, `warn`, `bad` or `unknown`."""


def dashboard_page(figures: Figures) -> str:
    script = (_TEMPLATES / "dashboard.js").read_text(encoding="utf-8")
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    late, runs = figures.stragglers.rows, figures.runs
    return environment.get_template("dashboard.html.j2").render(
        vars(figures),
        tiles=[
            _age(figures),
            _publication(figures),
            _stragglers(figures.stragglers),
            _reconciliation(figures.reconciliation),
        ],
        late_scale=charts.TimeScale.over(t for r in late for t in (r.changed_at, r.delivered_at)),
        run_scale=charts.TimeScale.over(
            t for r in runs for t in (r.window_start, r.watermark, _reach(r))
        ),
        reach=_reach,
        charts=charts,
        words=words,
        counted=counted,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _reach(run: Run) -> datetime | None:
    """The newest delivery that a run could merge."""
    return min(filter(None, (run.as_of, run.watermark)), default=None)


def _age(figures: Figures) -> Tile:
    newest, clock, limits = figures.published_up_to, figures.clock, figures.limits
    if not newest:
        return Tile("age", "Age of the data", "No data", "No delivery is published.", "bad")
    age = clock.time - newest
    detail = f"{_CLOCKS[clock.kind]} {words.moment(clock.time)}."
    if not limits:
        state, verdict = "unknown", "Freshness was not checked."
    elif limits.error_after is not None and age > limits.error_after:
        state, verdict = "bad", f"Stale: the limit is {words.length(limits.error_after)}."
    elif limits.warn_after is not None and age > limits.warn_after:
        state, verdict = "warn", f"Overdue: over {words.length(limits.warn_after)}."
    else:
        state, verdict = "good", "Fresh."
    return Tile("age", "Age of the data", words.length(age), f"{verdict} {detail}", state)


def _publication(figures: Figures) -> Tile:
    run = figures.runs[0]
    detail = f"The positions hold deliveries up to {words.moment(figures.published_up_to)}."
    value, state = ("published", "good") if run.published else ("held back", "bad")
    return Tile("publication", "Latest run", f"Run {run.number} {value}", detail, state)


def _stragglers(found: Stragglers) -> Tile:
    if found.waiting:
        detail = "Nothing is published until they are taken in."
        return Tile("waiting", "Stragglers", f"{found.waiting:,} waiting", detail, "bad")
    detail = f"{counted(found.taken_in, 'row')} came beyond the lookback and got in."
    return Tile("waiting", "Stragglers", "None waiting", detail, "good")


def _reconciliation(found: Reconciliation) -> Tile:
    snapshot = f"the snapshot of {words.moment(found.cut_off)}"
    if wrong := sum(found.problems.values()):
        value, detail, state = counted(wrong, "difference"), f"Against {snapshot}.", "bad"
    elif not found.is_current:
        value, detail, state = "Not compared", "The latest build stopped before it.", "unknown"
    elif not found.agreed:
        value, detail, state = "Not compared", "No approved movement could be compared.", "warn"
    else:
        value, state = "Agrees", "good"
        detail = f"{counted(found.agreed, 'movement')}, against {snapshot}."
    return Tile("agreement", "Reconciliation", value, detail, state)
