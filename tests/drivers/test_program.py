from textwrap import dedent

import pytest

from straggler.core.steps import Deliver, Run
from straggler.drivers.program import ProgramDriver
from straggler.drivers.specs import ProgramSpec

COPY = """
    import sqlite3
    def load(path):
        db = {connect}
        try:
            db.execute("insert into copied select n from source")
            db.execute("insert into copied values (0)")
        finally:
            db.commit()
    """
DELIVERY = Deliver("source", [{"n": 7}])


def spec(source):
    tables = {"source": {"n": "integer"}}, {"copied": {"n": "integer"}}
    return ProgramSpec(dedent(source), "load", [], *tables)


def copied(seen):
    return [n for (n,) in seen.tables["copied"].rows]


@pytest.mark.parametrize(
    "connect",
    [
        "sqlite3.connect(path)",
        "sqlite3.Connection(path)",
        "sqlite3.dbapi2.connect(database=path)",
        "sqlite3.connect(path); db.set_trace_callback(print)",
    ],
)
def test_a_kill_runs_no_cleanup_and_loses_the_open_transaction(pool, connect):
    worker = pool.seats[0].worker(spec(COPY.format(connect=connect)))
    killed, resumed = worker.perform([DELIVERY, Run(kill_before=3), Run()]).observations
    assert (killed.killed_before, copied(killed)) == ("insert into copied values (0)", [])
    assert (resumed.killed_before, resumed.statements, copied(resumed)) == (None, 4, [7, 0])


def test_a_kill_keeps_what_was_committed_where_there_is_no_fork(tmp_path):
    source = COPY.format(connect="sqlite3.connect(path, isolation_level=None)")
    driver = ProgramDriver(spec(source), tmp_path, start_method="spawn")
    (killed,) = driver.perform([DELIVERY, Run(kill_before=2)], tmp_path, replay=False)
    assert copied(killed) == [7]


def test_changing_the_source_is_seen(pool):
    source = (
        "import sqlite3\ndef load(path): sqlite3.connect(path).executescript('delete from source')"
    )
    (seen,) = pool.seats[0].worker(spec(source)).perform([DELIVERY, Run()]).observations
    assert seen.changed_inputs == ("source",)


@pytest.mark.parametrize(
    ("body", "cause"), [("import os; os._exit(0)", "exit code 0"), ("while 1: pass", "still busy")]
)
def test_a_program_that_never_returns(pool, body, cause):
    record = pool.seats[0].worker(spec(f"def load(path):\n    {body}")).perform([Run()])
    assert cause in record.cut_short.message
