# Caught by: every click has its row, even one that arrives first
from pyspark.sql import functions as F


def match_clicks(impressions, clicks):
    shown = impressions.withWatermark("shown_at", "2 minutes").alias("i")
    clicked = clicks.withWatermark("clicked_at", "5 minutes").alias("c")
    belongs = F.expr("""
        c.impression_id = i.impression_id
        and to_date(clicked_at) = to_date(shown_at)
        and clicked_at >= shown_at
        and clicked_at <= shown_at + interval 10 minutes
    """)
    joined = shown.join(clicked, belongs, "left")
    rows = joined.select("i.impression_id", "shown_at", "clicked_at")
    return rows.writeStream.outputMode("append")
