"""Cases for dag-cleanup. A day is published when its file is good and no task is made to fail."""

from collections.abc import Sequence
from random import Random

from rules.dag_files import (
    PORTFOLIOS,
    csv_file,
    each_run,
    read_file,
    some_amount,
    some_days,
    some_time_after,
    with_day_replaced,
)
from rules.dag_runs import judge_runs, last_vars, only_parses, runs_of, states_of
from rules.dag_timeline import timeline as timeline
from straggler.core.cases import Expectation, Holds, Judged
from straggler.core.records import Observation
from straggler.core.results import Finding
from straggler.core.steps import Deliver, Row, Run, Step, input_rows

TROUBLES = ["stage", "check", "publish", "blank", "empty"]


def generate(rng: Random, pool: Random) -> list[Step]:
    days = some_days(rng, 2)
    steps: list[Step] = [some_time_after(rng, days[-1])]
    for trouble in [None, *rng.sample([None, *rng.sample(TROUBLES, 2)], 3)]:
        day = rng.choice(days)
        rows: list[tuple[str, object]] = [
            (name, some_amount(rng)) for name in rng.choices(PORTFOLIOS, k=rng.randint(1, 6))
        ]
        rows = {"blank": [("cards", ""), *rows], "empty": []}.get(str(trouble), rows)
        failing = {"fail": trouble} if trouble in TROUBLES[:3] else {}
        file = csv_file(f"landing/{day}.csv", "portfolio,amount", rows)
        steps += [Deliver("files", [file]), Run({"date": day, **failing})]
    return [*steps, Run()]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    expectations: list[Expectation] = []
    balances = input_rows(steps, "balances") or []
    for given, before in each_run(steps):
        if only_parses(given):
            expectations.append(Judged())
            continue
        rows = read_file(before, f"landing/{given['date']}.csv") or []
        failed = "fail" in given or not _passes_check(rows)
        if not failed:
            balances = with_day_replaced(balances, given["date"], rows)
        expectations.append(Holds({"balances": balances}, may_fail=failed))
    return expectations


def _passes_check(rows: Sequence[Row]) -> bool:
    return bool(rows) and all(row["amount"] is not None for row in rows)


def judge(steps: Sequence[Step], observations: Sequence[Observation]) -> str | Finding | None:
    given, seen = last_vars(steps), observations[-1]
    if found := judge_runs(given, expect(steps)[-1], seen):
        return found
    for attempt in seen.returned["attempts"]:
        for table in attempt["other_tables"]:
            return f"The work table `{table}` is still there after the run."
    for run in runs_of(seen) if "fail" not in given else []:
        rows = read_file(steps, f"landing/{given['date']}.csv")
        if rows is not None and not _passes_check(rows) and states_of(run, "check") == {"success"}:
            return "`check` is green, although the file is empty or has a blank amount."
    for run in runs_of(seen) if given.get("watch") else []:
        staged = [each for each in run["tries"] if each["task"].rpartition(".")[2] == "stage"]
        if not any(each["other_tables"] for each in staged):
            return "There is no work table after `stage`. It should copy the file into one."
    return None


def allows(steps: Sequence[Step]) -> bool:
    """Balances that no run published are there from the start."""
    seeded = input_rows(steps, "balances")
    return all(input_rows(before, "balances") == seeded for _, before in each_run(steps))
