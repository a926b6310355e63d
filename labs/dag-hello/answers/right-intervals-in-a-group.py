from datetime import datetime

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, TaskGroup, chain
from airflow.timetables.interval import CronDataIntervalTimetable

with DAG(
    dag_id="hello",
    schedule=CronDataIntervalTimetable("0 6 * * *", timezone="UTC"),
    start_date=datetime(2024, 3, 3),
    catchup=True,
):
    with TaskGroup("greet"):
        greetings = [
            SQLExecuteQueryOperator(
                task_id=f"say_{word}",
                conn_id="warehouse",
                sql="insert into greetings values (?, ?)",
                parameters=["{{ data_interval_end | ds }}", word],
            )
            for word in ["hello", "goodbye"]
        ]
    chain(EmptyOperator(task_id="start"), *greetings)
