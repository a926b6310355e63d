# Caught by: clearing any one task of an old run changes nothing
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
    delete = SQLExecuteQueryOperator(
        task_id="delete", sql="delete from movements where business_date = '{{ ds }}'"
    )
    delete >> SQLExecuteQueryOperator(task_id="load", sql=LOAD)
