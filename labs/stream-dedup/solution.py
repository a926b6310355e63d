def drop_redeliveries(payments):
    # The delay covers the gap between copies, so a copy of a forgotten payment is always late.
    marked = payments.withWatermark("sent_at", "10 minutes")
    once = marked.dropDuplicatesWithinWatermark(["payment_id"])
    return once.writeStream.outputMode("append")
