# Caught by: a copy with another time is removed
def drop_redeliveries(payments):
    marked = payments.withWatermark("sent_at", "10 minutes")
    once = marked.dropDuplicates(["payment_id", "sent_at"])
    return once.writeStream.outputMode("append")
