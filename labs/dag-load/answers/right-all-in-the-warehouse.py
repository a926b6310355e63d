import os

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import chain, dag

DATA = os.environ["DATA"]
COPY = DATA + "/extracts/{{ ds }}.parquet"
STEPS = {
    "extract": f"copy (from '{DATA}/source/movements.csv' "
    f"where business_date = '{{{{ ds }}}}') to '{COPY}'",
    "load": ["begin", "delete from staged", f"insert into staged from '{COPY}'", "commit"],
    "transform": [
        "delete from totals",
        "insert into totals select business_date, portfolio, sum(amount) from staged group by all",
    ],
}


@dag(schedule=None, default_args={"conn_id": "warehouse", "retries": 1})
def daily_load():
    chain(*(SQLExecuteQueryOperator(task_id=name, sql=sql) for name, sql in STEPS.items()))


daily_load()
