---
daily_refresh: '30 */24 1-31 * *'
weekly_report: '45  1  *  */1  1-1'
early_monday: '30 21 * * 7'
weekday_close: >
  30 22 * * 1-4,7
