# Caught by: a copy with another time is removed
from pyspark.sql import functions as F


def drop_redeliveries(payments):
    marked = payments.withWatermark("sent_at", "10 minutes")
    slotted = marked.withColumn("slot", F.window("sent_at", "15 minutes"))
    once = slotted.dropDuplicates(["payment_id", "slot"]).drop("slot")
    return once.writeStream.outputMode("append")
