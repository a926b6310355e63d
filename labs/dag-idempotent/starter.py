# Task: make this load safe to repeat, for any day and in any order. It is right
# as long as nobody ever clears a run.
#
# Read:  python verify.py lesson dag-idempotent
# Grade: python verify.py --practice dag-idempotent
import os
from datetime import UTC, datetime

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import DAG

LOAD = """
    insert into movements
    select '{{ ds }}', movement_id, portfolio, amount
    from read_csv('{{ params.data }}/landing/{{ ds }}.csv', header = true);
"""

with DAG(
    "daily_movements",
    schedule="@daily",
    start_date=datetime(2024, 1, 1, tzinfo=UTC),
    params={"data": os.environ["DATA"]},
    default_args={"conn_id": "warehouse"},
):
    SQLExecuteQueryOperator(task_id="load", sql=LOAD)
