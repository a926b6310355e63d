# minute  hour  day-of-month  month  day-of-week
# These are the times in Pune, but the scheduler reads them in UTC.
daily_refresh: "0 6 * * *" # 06:00 every day
weekly_report: "15 7 * * 1" # 07:15 on Monday
early_monday: "0 3 * * 1" # 03:00 on Monday
weekday_close: "0 4 * * 1-5" # 04:00, Monday to Friday
