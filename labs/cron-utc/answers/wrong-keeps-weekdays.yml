# Caught by: the close fires on all five weekdays in Pune, and on no other day
daily_refresh: "30 0 * * *"
weekly_report: "45 1 * * 1"
early_monday: "30 21 * * 0"
weekday_close: "30 22 * * 1-5"
