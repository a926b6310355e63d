# Caught by: a window is out eight minutes after its end
from pyspark.sql import functions as F


def count_payments(payments):
    marked = payments.withWatermark("paid_at", "481 seconds")
    counts = marked.groupBy(F.window("paid_at", "10 minutes"), "shop").count()
    report = counts.select(
        F.col("window.start").alias("window_start"),
        F.col("window.end").alias("window_end"),
        "shop",
        F.col("count").alias("payments"),
    )
    return report.writeStream.outputMode("append")
