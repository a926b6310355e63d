def drop_redeliveries(payments):
    return (
        payments.withWatermark("sent_at", "interval 900 seconds")
        .dropDuplicatesWithinWatermark(["amount", "payment_id"])
        .select("sent_at", "amount", "payment_id")
        .writeStream.outputMode("update")
    )
