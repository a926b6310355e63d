# Task: make the change that `change` names, and say whether the checkpoint can
# be kept. The two filters are written, but every answer is still True.
#
#   no_tests  no_refunds  drain  throttle  add_method  by_method  largest  move  add_feed
#
# Read:  python verify.py lesson stream-restart
# Grade: python verify.py --practice stream-restart
from pyspark.sql import functions as F

SCHEMA = "shop string, method string, amount bigint, paid_at timestamp"


def release(spark, folders, change):
    reader = spark.readStream.schema(SCHEMA)
    payments = reader.json(folders["payments"])
    if change == "no_tests":
        payments = payments.where("method != 'test'")
    if change == "no_refunds":
        payments = payments.where("amount >= 0")

    totals = (
        payments.withWatermark("paid_at", "5 minutes")
        .groupBy(F.window("paid_at", "10 minutes"), "shop")
        .agg(F.sum("amount").alias("total"))
    )
    rows = totals.withColumn("window_start", F.col("window.start")).drop("window")
    writer = rows.writeStream.outputMode("update")

    keep_checkpoint = True
    return writer, keep_checkpoint
