def count_payments(payments):
    payments.withWatermark("paid_at", "480 seconds").createTempView("marked")
    return payments.sparkSession.sql("""
        select shop, count(*) as PAYMENTS, window.end as window_end, window.start as window_start
        from marked
        group by shop, window(paid_at, '600 seconds')
    """)
