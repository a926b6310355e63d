# Caught by: every week of every year is like the first
daily_refresh: "30 0 * * *"
weekly_report: "45 1 1 * 1"
early_monday: "30 21 * * 0"
weekday_close: "30 22 * * 0-4"
