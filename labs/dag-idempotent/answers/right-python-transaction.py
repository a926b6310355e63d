import csv
import os
from datetime import datetime
from pathlib import Path

import duckdb
from airflow.sdk import dag, task


@task
def read(ds=None):
    with Path(os.environ["DATA"], "landing", f"{ds}.csv").open() as file:
        return [[ds, *row.values()] for row in csv.DictReader(file)]


@task(retries=2)
def replace(rows, data_interval_start=None):
    warehouse = duckdb.connect(os.environ["WAREHOUSE"])
    warehouse.begin()
    warehouse.execute("delete from movements where business_date = ?", [data_interval_start.date()])
    for row in rows:
        warehouse.execute("insert into movements values (?, ?, ?, ?)", row)
    warehouse.commit()


@dag(schedule="@daily", start_date=datetime(2024, 1, 1), catchup=True, max_active_runs=1)
def daily_movements():
    replace(read())


daily_movements()
