# Caught by: the file has the four keys and no other
daily_refresh: "30 0 * * *"
weekly_report: "45 1 * * 1"
early_monday: "30 21 * * 0"
