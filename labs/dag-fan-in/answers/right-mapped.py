import csv
import os
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import duckdb
from airflow.sdk import BaseHook, Variable, dag, task
from airflow.sdk.exceptions import AirflowFailException


@dag(dag_id="daily_facts", schedule="@daily", start_date=datetime(2024, 1, 1))
def build():
    @task(retries=3, pool="warehouse")
    def load(feed, ds=None):
        setting = Variable.get("feeds", deserialize_json=True)
        path = Path(os.environ["DATA"], setting["folder"], feed, f"{ds}.csv")
        rows = list(csv.reader(path.read_text().splitlines()))[1:]
        if len(rows) < setting["min_rows"]:
            raise AirflowFailException(f"{feed} has only {len(rows)} rows")
        warehouse = BaseHook.get_hook("warehouse")
        warehouse.run(f"delete from {feed}")
        warehouse.insert_rows(feed, rows)
        return [feed, len(rows), str(sum(Decimal(amount) for _, amount in rows))]

    @task
    def summarise(loaded, logical_date=None):
        with duckdb.connect(os.environ["WAREHOUSE"]) as warehouse:
            warehouse.execute("delete from facts")
            for row in loaded:
                warehouse.execute(
                    "insert into facts values (?, ?, ?, ?)", [logical_date.date(), *row]
                )

    summarise(load.expand(feed=["cards", "loans", "deposits"]))


build()
