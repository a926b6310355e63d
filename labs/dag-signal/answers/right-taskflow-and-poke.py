import csv
import os
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
from airflow.sdk import dag, task

DATA = Path(os.environ["DATA"])


def replace_day(table, day, rows):
    with duckdb.connect(os.environ["WAREHOUSE"]) as warehouse:
        warehouse.execute(f"delete from {table} where business_date = ?", [day])
        for row in rows:
            warehouse.execute(f"insert into {table} values (?{', ?' * len(row)})", [day, *row])


@dag(schedule="@daily", start_date=datetime(2024, 1, 1))
def publish_positions():
    @task
    def publish(ds=None):
        signal = DATA / f"signals/{ds}.done"
        signal.unlink(missing_ok=True)
        _, *rows = csv.reader((DATA / f"landing/{ds}.csv").read_text().splitlines())
        if not rows or not all(amount for _, amount in rows):
            raise ValueError(f"the positions for {ds} are incomplete")
        replace_day("positions", ds, rows)
        signal.write_text(f"{len(rows)} rows\n")

    publish()


@dag(schedule="0 1 * * *", start_date=datetime(2024, 1, 1))
def send_report():
    @task.sensor(poke_interval=30, execution_timeout=timedelta(hours=3))
    def published(ds=None):
        return (DATA / f"signals/{ds}.done").exists()

    @task
    def report(ds=None):
        warehouse = duckdb.connect(os.environ["WAREHOUSE"])
        query = "select sum(amount) from positions where business_date = ?"
        replace_day("reports", ds, warehouse.execute(query, [ds]).fetchall())

    published() >> report()


publish_positions()
send_report()
