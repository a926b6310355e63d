# Caught by: a payment five minutes behind is emitted
def drop_redeliveries(payments):
    marked = payments.withWatermark("sent_at", "5 minutes")
    once = marked.dropDuplicatesWithinWatermark(["payment_id"])
    return once.writeStream.outputMode("append")
