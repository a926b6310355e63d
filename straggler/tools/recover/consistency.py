"""Finds what no plan can be built on: a name that leads nowhere, or work that would repeat."""

from collections import Counter
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from straggler.tools.recover.incident import Incident, Job


def prerequisites(jobs: Sequence[Job]) -> dict[str, list[str]]:
    """The jobs that each must follow. A notice always follows the publication that it announces."""
    publishers = {job.interval_id: job.job_id for job in jobs if job.kind == "publish"}
    graph = {job.job_id: job.follows for job in jobs}
    for job in jobs:
        if job.kind == "notify" and job.interval_id in publishers:
            graph[job.job_id].append(publishers[job.interval_id])
    return graph


def contradictions(incident: Incident) -> Iterator[str]:
    intervals = Counter(each.interval_id for each in incident.intervals)
    if not intervals:
        yield "intervals has no rows. List every interval that is in doubt."
    for name in (name for name, count in intervals.items() if count > 1):
        yield f"intervals lists {name!r} more than once. Keep one row."

    # Passing over a misspelt id could lose a claim of success, and so allow a rerun.
    for table in ("history", "publications", "notices", "jobs"):
        named = {row.interval_id for row in getattr(incident, table)} - {None}
        for name in sorted(named - intervals.keys()):
            yield f"{table} names the interval {name!r}. Correct it, or add it to intervals."

    pairs = {(each.notice_id, each.interval_id) for each in incident.notices}
    for name, count in sorted(Counter(name for name, _ in pairs).items()):
        if count > 1:
            yield f"notices puts {name!r} under {count} intervals. Give each notice its own id."
    yield from _among_jobs(incident.jobs)


def _among_jobs(jobs: Sequence[Job]) -> Iterator[str]:
    names = Counter(job.job_id for job in jobs)
    for name in (name for name, count in names.items() if count > 1):
        yield f"jobs lists {name!r} more than once. Give each row its own id."
    first: dict[tuple[str, str], str] = {}
    for job in jobs:
        for name in (name for name in job.follows if name not in names):
            yield f"The job {job.job_id!r} comes after {name!r}. Correct it, or add it to jobs."
        if job.kind == "work":
            continue
        if job.interval_id is None:
            yield f"The job {job.job_id!r} is of the kind {job.kind}. Give it an interval_id."
        elif (rival := first.setdefault((job.kind, job.interval_id), job.job_id)) != job.job_id:
            both = f"{rival!r} and {job.job_id!r}"
            yield f"{both} would both {job.kind} {job.interval_id!r}. Keep one."
    try:
        TopologicalSorter(prerequisites(jobs)).prepare()
    except CycleError as error:
        yield f"Jobs wait for each other: {', then '.join(map(repr, error.args[1]))}. Mend `after`."
