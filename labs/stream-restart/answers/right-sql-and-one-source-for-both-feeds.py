from pathlib import Path

CHANGES = {
    "no_tests": {"where": "method <> 'test'", "keep": True},
    "no_refunds": {"where": "not amount < 0"},
    "drain": {"keep": True},
    "throttle": {"options": {"maxBytesPerTrigger": "1"}, "keep": True},
    "add_method": {"keys": "method, shop"},
    "by_method": {"keys": "method"},
    "largest": {"figure": "max(amount) as largest"},
    "move": {"folder": "ledger"},
    # Still one source, whose old files keep their names.
    "add_feed": {"folder": "{payments,online}", "keep": True},
}


def release(spark, folders, change):
    job = CHANGES[change]
    spark.readStream.load(
        str(Path(folders["payments"]).parent / job.get("folder", "payments")),
        format="json",
        schema="paid_at timestamp, shop string, method string, amount long",
        **job.get("options", {}),
    ).withWatermark("paid_at", "300 seconds").createOrReplaceTempView("feed")
    keys = job.get("keys", "shop")
    writer = spark.sql(f"""
        select {keys}, window.start as window_start, {job.get("figure", "sum(amount) as total")}
        from feed
        where {job.get("where", "true")}
        group by window(paid_at, '10 minutes'), {keys}
    """).writeStream.outputMode("update")
    return writer.trigger(once=True) if change == "drain" else writer, job.get("keep", False)
