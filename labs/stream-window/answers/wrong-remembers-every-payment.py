# Caught by: closed windows leave the state
from pyspark.sql import functions as F


def count_payments(payments):
    tagged = payments.withColumn("tag", F.expr("uuid()")).dropDuplicates(["tag"])
    marked = tagged.withWatermark("paid_at", "5 minutes")
    counts = marked.groupBy(F.window("paid_at", "10 minutes"), "shop").count()
    report = counts.select(
        F.col("window.start").alias("window_start"),
        F.col("window.end").alias("window_end"),
        "shop",
        F.col("count").alias("payments"),
    )
    return report.writeStream.outputMode("append")
