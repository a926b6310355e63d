# Task: emit each payment once, and forget it in time. This draft never forgets.
#
# Read:  python verify.py lesson stream-dedup
# Grade: python verify.py --practice stream-dedup


def drop_redeliveries(payments):
    marked = payments.withWatermark("sent_at", "6 minutes")
    return marked.dropDuplicates(["payment_id"]).writeStream.outputMode("append")
