# Task: also emit the impressions that get no click, and keep the state small.
#
# Read:  python verify.py lesson stream-join
# Grade: python verify.py --practice stream-join
from pyspark.sql import functions as F


def match_clicks(impressions, clicks):
    shown = impressions.alias("i")
    clicked = clicks.alias("c")
    joined = shown.join(clicked, F.expr("c.impression_id = i.impression_id"), "inner")
    rows = joined.select("i.impression_id", "shown_at", "clicked_at")
    return rows.writeStream.outputMode("append")
