import os
from datetime import datetime

from airflow.providers.common.sql.operators.sql import SQLCheckOperator, SQLExecuteQueryOperator
from airflow.sdk import DAG, TaskGroup

FEEDS = ["deposits", "cards", "loans"]
FOLDER = os.environ["DATA"] + "/{{ var.json.feeds.folder }}"
COUNTS = " union all ".join(
    f"select '{feed}' as feed, count(*) as n, sum(amount) as total from {feed}" for feed in FEEDS
)

with DAG("daily_facts", start_date=datetime(2024, 1, 1), default_args={"conn_id": "warehouse"}):
    with TaskGroup("loads") as loads:
        for feed in FEEDS:
            path = f"{FOLDER}/{feed}/" + "{{ logical_date | ds }}.csv"
            SQLExecuteQueryOperator(
                task_id=feed, sql=[f"truncate {feed}", f"copy {feed} from '{path}' (header)"]
            )
    enough = SQLCheckOperator(
        task_id="enough",
        sql="select min(n) >= {{ var.json.feeds.min_rows }} from (" + COUNTS + ")",
    )
    publish = SQLExecuteQueryOperator(
        task_id="publish",
        sql=["truncate facts", "insert into facts select '{{ ds }}', * from (" + COUNTS + ")"],
    )
    loads >> enough >> publish
