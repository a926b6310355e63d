from datetime import timedelta

from pyspark.sql.functions import col


def match_clicks(impressions, clicks):
    clicks = clicks.withColumnRenamed("impression_id", "target")
    belongs = [
        col("target") == col("impression_id"),
        col("shown_at") <= col("clicked_at"),
        col("shown_at") > col("clicked_at") - timedelta(seconds=601),
    ]
    return (
        clicks.withWatermark("clicked_at", "7 minutes")
        .join(impressions.withWatermark("shown_at", "7 minutes"), belongs, "right_outer")
        .drop("target")
        .writeStream
    )
