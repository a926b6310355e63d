"""The warehouse on real Spark, started once. Each test leaves it closed and up to date."""

import importlib.util
import os
import re
import shutil
from collections import Counter
from contextlib import contextmanager
from datetime import date

import pytest

HAS_JAVA = shutil.which("java") or shutil.which("java", path=f"{os.getenv('JAVA_HOME')}/bin")
HAS_EXTRA = importlib.util.find_spec("pyspark") and importlib.util.find_spec("dbt.adapters.spark")
pytestmark = [
    pytest.mark.extra,
    pytest.mark.skipif(not HAS_EXTRA, reason="needs the spark extra: run `make install-all`"),
    pytest.mark.skipif(not HAS_JAVA, reason="Spark needs Java 17 or later on the PATH"),
]

CLOSE = "run --select +daily_positions"
# Staging is invisible to readers, so these are the only statements whose order matters.
VISIBLE_WRITE = re.compile(r"(?:alter|create|drop) table (?:if exists )?straggler\.(\w+)")


class OnSpark:
    """The project and the deliveries of a DuckDB warehouse, built on Spark."""

    def __init__(self, project):
        self.project = project

    def dbt(self, command, **variables):
        return self.project.dbt(f"{command} --target spark", **variables)

    def refusal(self, command, **variables):
        return self.project.refusal(f"{command} --target spark", **variables)

    def sql(self, query):
        from pyspark.sql import SparkSession

        return [tuple(row) for row in SparkSession.active().sql(query).collect()]

    def rows(self, table):
        return Counter(self.sql(f"select * from straggler.{table}"))

    def tables(self):
        listed = self.sql("show tables in straggler")
        return {name: self.rows(name) for _, name, is_temporary in listed if not is_temporary}

    def business_rows(self):
        return {table: self.rows(table) for table in ("movements", "daily_positions")}

    @contextmanager
    def dying(self, model, writes):
        """Lets `model` make so many visible writes, and lists them. Nothing more reaches Spark.

        Spark rolls nothing back, so that leaves what a kill between two statements would.
        """
        from dbt.adapters.spark.session import Cursor
        from dbt_common.events.contextvars import get_node_info

        execute, written, dead = Cursor.execute, [], False

        def execute_until_dead(cursor, sql, *parameters):
            nonlocal dead
            write = VISIBLE_WRITE.search(sql) if get_node_info().get("node_name") == model else None
            if dead or (write and len(written) == writes):
                dead = True
                raise ConnectionError("The build died here.")
            execute(cursor, sql, *parameters)
            written.extend(write.groups() if write else [])

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Cursor, "execute", execute_until_dead)
            yield written


@pytest.fixture(scope="module")
def duck(new_warehouse):
    warehouse = new_warehouse().use_sample()
    for folder, last in (("deliveries", "2026-03-06"), ("approved", "2026-03-02")):
        for path in (warehouse.data / folder).iterdir():
            if path.stem > last:
                path.unlink()
    return warehouse


@pytest.fixture(scope="module")
def spark(duck, project_type, tmp_path_factory):
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark") / "l'été à [Zürich] {1}"
    shutil.copytree(duck.folder, folder, ignore=shutil.ignore_patterns("target"))
    project = project_type(folder, duck.database, default_vars=duck.default_vars)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("STRAGGLER_SPARK_DIR", raising=False)
        patch.chdir(folder)
        spark = OnSpark(project)
        project.manifest = spark.dbt("parse").result.to_msgpack()
        yield spark
        if SparkContext._gateway:
            SparkSession.active().stop()


@pytest.fixture(scope="module")
def builds(duck, spark):
    """Every table on DuckDB and on Spark, after each of three builds."""

    def build(command):
        duck.dbt(command)
        spark.dbt(command)
        return duck.tables(), spark.tables()

    # No sample movement falls on March 25 to 28.
    duck.deliver(6, (901, 2, 25, 10, 6), (902, 1, 26, 20, 6), (903, 1, 27, 30, 6), name="ours")
    first = build("build")
    duck.deliver(7, (901, 1, 25, 99, 5), (902, 2, 26, None, 7), (904, 1, 27, 40, 7))
    second = build("run --select +reconciliation")
    duck.deliver(8, (902, 1, 26, 20, 6), (903, 2, 28, 31, 8), (903, 2, 28, 31, 8))
    return first, second, build("run --select +reconciliation")


@pytest.fixture
def today(builds, spark):
    """The day of March after the watermark."""
    return spark.sql("select day(max(watermark)) + 1 from straggler.run_ledger")[0][0]


def our_positions(tables):
    late = [row for row in tables["daily_positions"] if row[0] >= date(2026, 3, 25)]
    return {day.day: amount for day, _, amount, _ in late}


def our_movements(tables):
    return {row[0]: (row[1], row[5]) for row in tables["movements"] if 900 < row[0] < 910}


def test_every_table_equals_duckdbs_after_each_build(builds):
    for on_duckdb, on_spark in builds:
        assert set(on_duckdb) - set(on_spark) == {"restart_plan"}
        for name in set(on_spark) - {"delivery_files"}:
            assert on_spark[name] == on_duckdb[name], name
        # The engines read a file's modification time to different precisions.
        noted = [
            sorted(row[:2] + row[3:] for row in tables["delivery_files"])
            for tables in (on_duckdb, on_spark)
        ]
        assert noted[0] == noted[1]


def test_those_builds_met_a_stale_version_a_delete_and_an_emptied_day(builds, duck):
    first, second, third = (on_spark for _, on_spark in builds)
    modes = [row[2] for row in sorted(third["run_ledger"]) if row[1] == "published"]
    assert modes == ["full", "incremental", "incremental"]
    stale = duck.sql(
        f"""select version, changed_at from '{duck.deliveries}/2026-03-07.parquet'
        where movement_id = 901"""
    )
    ((_, _, _, _, window_start, *_),) = second["run_window"]
    assert [(version, changed >= window_start) for version, changed in stale] == [(1, True)]

    assert our_movements(first) == {901: (2, False), 902: (1, False), 903: (1, False)}
    assert our_positions(first) == {25: 10, 26: 20, 27: 30}
    assert our_movements(second) == our_movements(first) | {902: (2, True), 904: (1, False)}
    assert our_positions(second) == {25: 10, 27: 70}
    assert our_movements(third) == our_movements(second) | {903: (2, False)}
    assert our_positions(third) == {25: 10, 27: 40, 28: 31}


def test_a_death_between_any_two_writes_of_the_merge_or_the_overwrite_loses_nothing(
    duck, spark, today
):
    # The day that the movement leaves is on record only until the merge.
    duck.deliver(today, (901, 3, 24, 11, today))
    spark.dbt("run --select run_window")
    order = {
        "movements": ["dirty_days", "movements", "run_ledger"],
        "daily_positions": ["dirty_days", "daily_positions", "dirty_days", "run_ledger"],
    }
    for model, tables in order.items():
        for writes in range(1, len(tables)):
            with spark.dying(model, writes) as written:
                assert "died here" in spark.refusal(f"run --select {model}")
            assert written == tables[:writes]
        if model == "movements":
            spark.dbt("run --select +stragglers")

    spark.dbt("run --select daily_positions")

    assert spark.business_rows() == duck.expected_rows()
    assert not spark.rows("dirty_days")


def test_a_rewind_that_dies_leaves_no_watermark_ahead_of_the_table(builds, duck, spark):
    with spark.dying("movements", writes=1):
        assert "died here" in spark.refusal(f"{CLOSE} --full-refresh", as_of="2026-03-02")

    spark.dbt(CLOSE)

    assert spark.business_rows() == duck.expected_rows()
    spark.dbt("test --selector audit")


def test_a_straggler_stops_the_publication_until_it_is_backfilled(duck, spark, today):
    published = spark.rows("daily_positions")
    duck.deliver(today, (910, 1, 2, 50, 2))

    assert "backfill_from: 2026-03-02" in spark.refusal(CLOSE)
    assert spark.rows("daily_positions") == published

    spark.dbt(CLOSE, backfill_from="2026-03-02")
    assert spark.business_rows() == duck.expected_rows()


def test_a_refused_merge_writes_nothing(duck, spark, today):
    before = spark.business_rows(), spark.rows("run_ledger"), spark.rows("dirty_days")
    path = duck.deliver(today, (911, 1, 9, 1, today))
    spark.dbt("run --select run_window")

    assert "other vars or flags" in spark.refusal("run --select movements", lookback="9d")
    duck.deliver(today, (911, 1, 9, 1, today), (911, 1, 9, 2, today))
    assert "rows have movement_id = 911" in spark.refusal("run --select movements")
    duck.deliver(today, (904, 1, 27, 41, today))
    assert "rows have movement_id = 904" in spark.refusal("run --select movements")

    path.unlink()
    assert (spark.business_rows(), spark.rows("run_ledger"), spark.rows("dirty_days")) == before


def test_a_bad_delivery_is_refused_by_name(duck, spark, today):
    command = "run --select run_window"
    retyped = "* replace (amount::double as amount)"
    path = duck.deliver(today, (912, 1, 9, 1, today), name="d'abord [1]", select=retyped)
    assert f"{path.name} has amount as double" in spark.refusal(command)
    path.write_bytes(path.read_bytes()[:100])
    assert f"{path.name} is corrupt or truncated" in spark.refusal(command)
    path.write_bytes(b"")
    assert f"{path.name} is empty" in spark.refusal(command)
    path.unlink()
