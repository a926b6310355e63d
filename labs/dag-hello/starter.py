# Task: say hello and then goodbye at 06:00 UTC on every day from 4 March 2024.
# This was deployed at 09:00 that day, and Airflow accepts it as it is.
#
# Read:  python verify.py lesson dag-hello
# Grade: python verify.py --practice dag-hello
from datetime import UTC, datetime

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import DAG

with DAG(
    "hello",
    schedule="0 6 * * *",
    start_date=datetime(2024, 3, 4, 9, tzinfo=UTC),
):
    say_hello = SQLExecuteQueryOperator(
        task_id="say_hello",
        conn_id="warehouse",
        sql="insert into greetings values ('{{ ds }}', 'hello')",
    )
    say_goodbye = SQLExecuteQueryOperator(
        task_id="say_goodbye",
        conn_id="warehouse",
        sql="insert into greetings values ('{{ ds }}', 'goodbye')",
    )
