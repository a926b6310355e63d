# Caught by: the first run fires on 4 March at 06:00, and one follows every day
from datetime import UTC, datetime

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import DAG

with DAG(
    "hello",
    schedule="0 6 * * *",
    start_date=datetime(2024, 3, 4, tzinfo=UTC),
    end_date=datetime(2030, 1, 1, tzinfo=UTC),
    catchup=True,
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

    say_hello >> say_goodbye
