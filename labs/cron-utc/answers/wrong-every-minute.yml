# Caught by: the daily refresh fires at 06:00 in Pune
daily_refresh: "* 0 * * *"
weekly_report: "45 1 * * 1"
early_monday: "30 21 * * 0"
weekday_close: "30 22 * * 0-4"
