# Caught by: a window is emitted once, with its final count
from pyspark.sql import functions as F


def count_payments(payments):
    counts = payments.groupBy(F.window("paid_at", "10 minutes"), "shop").count()
    report = counts.select(
        F.col("window.start").alias("window_start"),
        F.col("window.end").alias("window_end"),
        "shop",
        F.col("count").alias("payments"),
    )
    return report.writeStream.outputMode("append")
