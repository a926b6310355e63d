import os
from datetime import timedelta

import duckdb
import pendulum
from airflow.sdk import dag, task


def greet(day, word):
    duckdb.connect(os.environ["WAREHOUSE"]).execute(
        "insert into greetings values (?, ?)", [day, word]
    )


@dag(
    schedule="30 11 * * *",
    start_date=pendulum.datetime(2024, 3, 3, 12, tz="Asia/Kolkata"),
    catchup=True,
    default_args={"retries": 2, "retry_delay": timedelta(minutes=10)},
)
def hello():
    @task
    def say_hello(ds=None):
        greet(ds, "hello")
        return ds

    @task
    def say_goodbye(day):
        greet(day, "goodbye")

    say_goodbye(say_hello())


hello()
