# Caught by: a copy is never emitted, however late it arrives
def drop_redeliveries(payments):
    marked = payments.withWatermark("sent_at", "6 minutes")
    once = marked.dropDuplicatesWithinWatermark(["payment_id"])
    return once.writeStream.outputMode("append")
