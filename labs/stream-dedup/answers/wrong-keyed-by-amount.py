# Caught by: payments that differ only in their id are both emitted
def drop_redeliveries(payments):
    marked = payments.withWatermark("sent_at", "10 minutes")
    once = marked.dropDuplicatesWithinWatermark(["amount"])
    return once.writeStream.outputMode("append")
