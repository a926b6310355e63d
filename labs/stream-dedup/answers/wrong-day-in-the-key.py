# Caught by: a copy with another time is removed
from pyspark.sql import functions as F


def drop_redeliveries(payments):
    marked = payments.withWatermark("sent_at", "10 minutes")
    once = marked.withColumn("day", F.to_date("sent_at"))
    once = once.dropDuplicatesWithinWatermark(["payment_id", "day"]).drop("day")
    return once.writeStream.outputMode("append")
