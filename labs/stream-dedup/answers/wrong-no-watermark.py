# Caught by: a payment leaves the state after thirty minutes
def drop_redeliveries(payments):
    once = payments.dropDuplicates(["payment_id"])
    return once.writeStream.outputMode("append")
