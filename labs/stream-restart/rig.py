"""The job that wrote the checkpoint, as the lesson shows it."""

from collections.abc import Mapping
from typing import Any

from pyspark.sql import functions as F

SCHEMA = "shop string, method string, amount bigint, paid_at timestamp"


def deployed(spark: Any, folders: Mapping[str, str]) -> Any:
    payments = spark.readStream.schema(SCHEMA).json(folders["payments"])
    totals = (
        payments.withWatermark("paid_at", "5 minutes")
        .groupBy(F.window("paid_at", "10 minutes"), "shop")
        .agg(F.sum("amount").alias("total"))
    )
    rows = totals.withColumn("window_start", F.col("window.start"))
    return rows.drop("window").writeStream.outputMode("update")
