# Caught by: add_feed: a second source
from pyspark.sql import functions as F

SCHEMA = "shop string, method string, amount bigint, paid_at timestamp"
KEYS = {"add_method": ["shop", "method"], "by_method": ["method"]}
KEEPS_CHECKPOINT = {"no_tests", "drain", "throttle"}


def release(spark, folders, change):
    reader = spark.readStream.schema(SCHEMA)
    if change == "throttle":
        reader = reader.option("maxFilesPerTrigger", 1)
    payments = reader.json(folders["ledger" if change == "move" else "payments"])
    if change == "add_feed":
        payments = payments.union(reader.json(folders["online"])).distinct()
    if change == "no_tests":
        payments = payments.where("method != 'test'")
    if change == "no_refunds":
        payments = payments.where("amount >= 0")

    figure = F.sum("amount").alias("total")
    if change == "largest":
        figure = F.max("amount").alias("largest")
    totals = (
        payments.withWatermark("paid_at", "5 minutes")
        .groupBy(F.window("paid_at", "10 minutes"), *KEYS.get(change, ["shop"]))
        .agg(figure)
    )
    rows = totals.withColumn("window_start", F.col("window.start")).drop("window")
    writer = rows.writeStream.outputMode("update")
    if change == "drain":
        writer = writer.trigger(availableNow=True)
    return writer, change in KEEPS_CHECKPOINT
