# Caught by: a payment leaves the state after thirty minutes
def drop_redeliveries(payments):
    marked = payments.withWatermark("sent_at", "901 seconds")
    once = marked.dropDuplicatesWithinWatermark(["payment_id"])
    return once.writeStream.outputMode("append")
