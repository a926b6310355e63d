# Pune is 5 hours and 30 minutes ahead of UTC all year.
daily_refresh: "30 0 * * *"
weekly_report: "45 1 * * 1"
# Before 05:30 in Pune, it is still the day before in UTC.
early_monday: "30 21 * * 0"
weekday_close: "30 22 * * 0-4"
