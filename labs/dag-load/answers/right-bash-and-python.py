import os
from datetime import datetime

from airflow import DAG
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.python import PythonOperator
from duckdb import connect


def load_day(path, day):
    with connect(os.environ["WAREHOUSE"]) as warehouse:
        warehouse.execute("truncate staged")
        warehouse.execute(
            "insert into staged from read_csv(?) where business_date = ?", [path, day]
        )


def add_up():
    connect(os.environ["WAREHOUSE"]).execute(
        "create or replace table totals as "
        "select business_date, portfolio, sum(amount) as total from staged group by 1, 2"
    )


dag = DAG("daily_load", schedule="30 0 * * *", start_date=datetime(2023, 6, 1))
transform = PythonOperator(task_id="transform", python_callable=add_up, dag=dag)
load = PythonOperator(
    task_id="load",
    python_callable=load_day,
    op_args=[os.environ["DATA"] + "/extracts/{{ ds_nodash }}.csv", "{{ ds }}"],
    dag=dag,
)
extract = BashOperator(
    task_id="extract",
    bash_command='cp "$DATA/source/movements.csv" "$DATA/extracts/{{ ds_nodash }}.csv"\n',
    dag=dag,
)
transform << load << extract
