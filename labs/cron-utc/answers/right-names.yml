weekday_close: 30 22 * * SUN-THU
early_monday: 30 21 * * sun
weekly_report: 45 01 * JAN-DEC Mon
daily_refresh: 30 00 * * SUN-SAT
