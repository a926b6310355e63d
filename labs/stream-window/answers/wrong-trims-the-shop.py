# Caught by: every payment counts, in the window that holds its time
from pyspark.sql import functions as F


def count_payments(payments):
    payments = payments.withColumn("shop", F.trim("shop"))
    marked = payments.withWatermark("paid_at", "5 minutes")
    counts = marked.groupBy(F.window("paid_at", "10 minutes"), "shop").count()
    report = counts.select(
        F.col("window.start").alias("window_start"),
        F.col("window.end").alias("window_end"),
        "shop",
        F.col("count").alias("payments"),
    )
    return report.writeStream.outputMode("append")
