# Task: load the day's three feeds side by side, and build the facts only if each
# has enough rows. This one has been green every morning so far.
#
# Read:  python verify.py lesson dag-fan-in
# Grade: python verify.py --practice dag-fan-in
import os
from datetime import UTC, date, datetime

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import DAG

FEEDS = ["cards", "loans", "deposits"]

LOAD = """
    delete from {{ params.feed }};
    insert into {{ params.feed }}
    select * from read_csv(
        '{{ params.data }}/{{ var.json.feeds.folder }}/{{ params.feed }}/{{ params.day }}.csv',
        header = true
    );
"""
FACTS = """
    delete from facts;
    {% for feed in params.feeds %}
    insert into facts
    select '{{ params.day }}', '{{ feed }}', count(*), sum(amount) from {{ feed }};
    {% endfor %}
"""

with DAG(
    "daily_facts",
    schedule="@daily",
    start_date=datetime(2024, 1, 1, tzinfo=UTC),
    params={"day": str(date.today())},
    default_args={"conn_id": "warehouse"},
):
    facts = SQLExecuteQueryOperator(task_id="facts", sql=FACTS, params={"feeds": FEEDS})
    for feed in FEEDS:
        params = {"feed": feed, "data": os.environ["DATA"]}
        load = SQLExecuteQueryOperator(task_id=f"load_{feed}", sql=LOAD, params=params)
        load >> facts
