# Caught by: the weekly report fires at 07:15 on Monday in Pune
daily_refresh: "30 0 * * *"
weekly_report: "15 2 * * 1"
early_monday: "30 21 * * 0"
weekday_close: "30 22 * * 0-4"
