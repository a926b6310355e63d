"""Cases for dag-fan-in. The results come from counting and adding each file's rows."""

import json
from collections.abc import Sequence
from itertools import permutations
from random import Random
from typing import Any

from rules.dag_files import csv_file, each_run, read_file, some_amount, some_days, some_time_after
from rules.dag_runs import judge_runs, last_vars, only_parses, runs_of
from rules.dag_timeline import timeline as timeline
from straggler.core.cases import Expectation, Holds, Judged
from straggler.core.records import Observation
from straggler.core.results import Finding
from straggler.core.steps import Deliver, Row, Run, Step, input_rows

FEEDS = ["cards", "loans", "deposits"]


def generate(rng: Random, pool: Random) -> list[Step]:
    days = some_days(rng, 2)
    steps: list[Step] = [some_time_after(rng, days[-1])]
    for day, short in zip(rng.sample(days, 2), [None, rng.choice(FEEDS)], strict=True):
        folder, least = f"drop_{rng.randrange(100)}", rng.randint(3, 12)
        setting = json.dumps({"min_rows": least, "folder": folder})
        files = []
        for feed in FEEDS:
            count = least - 1 if feed == short else least + rng.choice([0, 0, 1, 9])
            rows = [(f"{feed[0]}{number}", some_amount(rng)) for number in range(count)]
            files.append(csv_file(f"{folder}/{feed}/{day}.csv", "id,amount", rows))
        steps += [
            Deliver("variables", [{"key": "feeds", "text": setting}]),
            Deliver("files", files),
            Run({"date": day}),
        ]
    return [*steps, Run()]


def expect(steps: Sequence[Step]) -> list[Expectation]:
    expectations: list[Expectation] = []
    facts = input_rows(steps, "facts") or []
    for given, before in each_run(steps):
        if only_parses(given):
            expectations.append(Judged())
            continue
        day, setting = given["date"], json.loads(_variables(before)[-1]["text"])
        files = {feed: read_file(before, f"{setting['folder']}/{feed}/{day}.csv") for feed in FEEDS}
        good = {
            feed: rows for feed, rows in files.items() if rows and len(rows) >= setting["min_rows"]
        }
        if good == files:
            facts = [
                {
                    "business_date": day,
                    "feed": feed,
                    "row_count": len(rows),
                    "total": sum(row["amount"] for row in rows),
                }
                for feed, rows in good.items()
            ]
        expectations.append(Holds({**good, "facts": facts}, may_fail=good != files))
    return expectations


def _variables(steps: Sequence[Step]) -> list[Row]:
    return input_rows(steps, "variables") or []


def judge(steps: Sequence[Step], observations: Sequence[Observation]) -> str | Finding | None:
    given, seen = last_vars(steps), observations[-1]
    found = judge_runs(given, expect(steps)[-1], seen)
    return found or (_loads_in_line(runs_of(seen)[0]) if given.get("watch") else None)


def _loads_in_line(run: Any) -> str | None:
    """The tables start empty, so a feed's load is the first task that leaves rows in its table."""
    loads = {
        feed: tried
        for tried in reversed(run["tries"])
        for feed in FEEDS
        if tried["tables"][feed] and tried["tables"][feed].rows
    }
    for (feed, load), (other, rival) in permutations(sorted(loads.items()), 2):
        if load["name"] == rival["name"]:
            return f"`{load['name']}` loads both `{feed}` and `{other}`. Each needs its own task."
        if rival["task"] in run["ancestors"][load["task"]]:
            return f"`{load['name']}` waits for `{rival['name']}`. No load may wait for another."
    return None


def allows(steps: Sequence[Step]) -> bool:
    """The Variable is always set. Only a first run is watched, and no facts come after one."""
    seeded = input_rows(steps, "facts")
    return all(
        _variables(before)
        and input_rows(before, "facts") == seeded
        and not (number and given.get("watch"))
        for number, (given, before) in enumerate(each_run(steps))
    )
