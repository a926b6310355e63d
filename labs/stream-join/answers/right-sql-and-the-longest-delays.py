def match_clicks(impressions, clicks):
    impressions.withWatermark("shown_at", "10 minutes").createOrReplaceTempView("i")
    clicks.withWatermark("clicked_at", "600 seconds").createOrReplaceTempView("c")
    return impressions.sparkSession.sql("""
        select i.*, c.clicked_at
        from i left join c
            on i.impression_id = c.impression_id
            and c.clicked_at between i.shown_at and i.shown_at + interval '10' minute
    """)
