# Task: emit each window once, with its final count, and keep the state small.
# Choose the watermark and the output mode.
#
# Read:  python verify.py lesson stream-window
# Grade: python verify.py --practice stream-window
from pyspark.sql import functions as F


def count_payments(payments):
    counts = payments.groupBy(F.window("paid_at", "10 minutes"), "shop").count()
    report = counts.select(
        F.col("window.start").alias("window_start"),
        F.col("window.end").alias("window_end"),
        "shop",
        F.col("count").alias("payments"),
    )
    return report.writeStream.outputMode("complete")
