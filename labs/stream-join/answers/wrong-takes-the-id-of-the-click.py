# Caught by: an impression without a click is emitted by the deadline
from pyspark.sql import functions as F


def match_clicks(impressions, clicks):
    shown = impressions.withWatermark("shown_at", "2 minutes").alias("i")
    clicked = clicks.withWatermark("clicked_at", "5 minutes").alias("c")
    belongs = F.expr("""
        c.impression_id = i.impression_id
        and clicked_at >= shown_at
        and clicked_at <= shown_at + interval 10 minutes
    """)
    joined = shown.join(clicked, belongs, "left")
    rows = joined.select("c.impression_id", "shown_at", "clicked_at")
    return rows.writeStream.outputMode("append")
