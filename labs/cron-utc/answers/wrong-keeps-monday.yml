# Caught by: 03:00 on Monday in Pune is another day in UTC
daily_refresh: "30 0 * * *"
weekly_report: "45 1 * * 1"
early_monday: "30 21 * * 1"
weekday_close: "30 22 * * 0-4"
