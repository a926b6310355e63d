from pyspark.sql import functions as F


def drop_redeliveries(payments):
    keyed = payments.select(
        "*", F.sha2("payment_id", 256).alias("key"), F.col("sent_at").alias("t")
    )
    once = keyed.withWatermark("t", "12 minutes").dropDuplicatesWithinWatermark(["key"])
    return once.drop("key", "t")
