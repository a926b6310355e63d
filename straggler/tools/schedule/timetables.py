"""Calls Airflow's timetables as its scheduler does. `airflow_runs` starts this as a process."""

import pickle
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pendulum
import time_machine
from airflow.exceptions import AirflowTimetableInvalid
from airflow.timetables.base import TimeRestriction
from airflow.timetables.interval import CronDataIntervalTimetable
from airflow.timetables.trigger import CronTriggerTimetable

from straggler.tools.schedule.airflow_runs import (
    ANSWERS_FILE,
    MOST_RUNS,
    QUESTIONS_FILE,
    Dag,
    DagRun,
    Listing,
)


def main() -> None:
    dags: list[Dag] = pickle.loads(Path(QUESTIONS_FILE).read_bytes())
    answers: object
    try:
        answers = [_listings(dag) for dag in dags]
    except AirflowTimetableInvalid as error:
        answers = str(error)
    Path(ANSWERS_FILE).write_bytes(pickle.dumps(answers))


def _listings(dag: Dag) -> list[Listing]:
    listings = []
    for kind in (CronTriggerTimetable, CronDataIntervalTimetable):
        timetable = kind(dag.schedule.expression, timezone=dag.schedule.zone.key)
        timetable.validate()
        with time_machine.travel(dag.now, tick=False):
            listings += [_listing(timetable, dag, catchup) for catchup in (True, False)]
    return listings


def _listing(timetable: Any, dag: Dag, catchup: bool) -> Listing:
    name = type(timetable).__name__
    restriction = TimeRestriction(_instant(dag.start), _instant(dag.end), catchup)
    runs: list[DagRun] = []
    try:
        last = dag.last_run and timetable.infer_manual_data_interval(
            run_after=_instant(dag.last_run)
        )
        while info := timetable.next_dagrun_info(
            last_automated_data_interval=last, restriction=restriction
        ):
            last = info.data_interval
            times = (info.logical_date, last.start, last.end, info.run_after)
            run = DagRun(*(datetime.fromtimestamp(each.timestamp(), UTC) for each in times))
            if run.run_after > dag.now:
                return Listing(name, catchup, runs, run)
            if len(runs) == MOST_RUNS:
                return Listing(name, catchup, runs, truncated=True)
            runs.append(run)
    except (AssertionError, ValueError) as error:
        return Listing(name, catchup, runs, error=f"{type(error).__name__}: {error}")
    return Listing(name, catchup, runs)


def _instant(moment: datetime | None) -> Any:
    return moment and pendulum.instance(moment).in_timezone("UTC")
