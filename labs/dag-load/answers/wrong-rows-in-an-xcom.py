# Caught by: a cleared load reads that day's copy, and not the export
import csv
import os
from datetime import UTC, datetime
from pathlib import Path

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import DAG, task

SOURCE = Path(os.environ["DATA"], "source/movements.csv")

LOAD = """
    delete from staged;
    {% for row in ti.xcom_pull(task_ids='extract') %}
    insert into staged values ('{{ row | join("', '") }}');
    {% endfor %}
"""
TRANSFORM = """
    delete from totals;
    insert into totals
    select business_date, portfolio, sum(amount) from staged group by all;
"""

with DAG("daily_load", schedule="@daily", start_date=datetime(2024, 1, 1, tzinfo=UTC)):

    @task
    def extract(ds=None):
        with SOURCE.open(newline="") as source:
            _, *rows = csv.reader(source)
        return [row for row in rows if row[0] == ds]

    load = SQLExecuteQueryOperator(task_id="load", conn_id="warehouse", sql=LOAD)
    transform = SQLExecuteQueryOperator(task_id="transform", conn_id="warehouse", sql=TRANSFORM)

    extract() >> load >> transform
