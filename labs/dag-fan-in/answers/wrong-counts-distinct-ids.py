# Caught by: the folder and the least count come from the Variable
import os
from datetime import UTC, datetime

from airflow.providers.common.sql.operators.sql import SQLCheckOperator, SQLExecuteQueryOperator
from airflow.sdk import DAG

FEEDS = ["cards", "loans", "deposits"]

LOAD = """
    delete from {{ params.feed }};
    insert into {{ params.feed }}
    select * from read_csv(
        '{{ params.data }}/{{ var.json.feeds.folder }}/{{ params.feed }}/{{ ds }}.csv',
        header = true
    );
"""
CHECK = "select count(distinct id) >= {{ var.json.feeds.min_rows }} from {{ params.feed }}"
FACTS = """
    delete from facts;
    {% for feed in params.feeds %}
    insert into facts select '{{ ds }}', '{{ feed }}', count(*), sum(amount) from {{ feed }};
    {% endfor %}
"""

with DAG(
    "daily_facts",
    schedule="@daily",
    start_date=datetime(2024, 1, 1, tzinfo=UTC),
    default_args={"conn_id": "warehouse"},
):
    facts = SQLExecuteQueryOperator(task_id="facts", sql=FACTS, params={"feeds": FEEDS})
    for feed in FEEDS:
        params = {"feed": feed, "data": os.environ["DATA"]}
        load = SQLExecuteQueryOperator(task_id=f"load_{feed}", sql=LOAD, params=params)
        check = SQLCheckOperator(task_id=f"check_{feed}", sql=CHECK, params=params)
        load >> check >> facts
