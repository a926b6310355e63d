from pyspark.sql import SparkSession
from pyspark.sql.functions import expr, lit, sum, window

spark = SparkSession.builder.appName("payments").getOrCreate()


def count_payments(payments):
    return (
        payments.withColumnRenamed("paid_at", "at")
        .withWatermark("at", "6 minutes 30 seconds")
        .withColumn("slot", window("at", "10 minutes", "10 minutes"))
        .groupBy("shop", "slot")
        .agg(sum(lit(1)).alias("payments"))
        .withColumns({"window_start": expr("slot.start"), "window_end": expr("slot.end")})
        .drop("slot")
        .writeStream.format("console")
        .queryName("report")
        .trigger(processingTime="1 minute")
        .outputMode("Append")
    )
