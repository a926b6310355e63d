# A call compares one key's fire times over some UTC days. 10,227 days are 28 years, in which
# every date falls on every weekday.
cases:
  - name: the file has the four keys and no other
    steps:
      - call: {}
        judged: true

  - name: the daily refresh fires at 06:00 in Pune
    steps:
      - call: {key: daily_refresh, first: 2026-01-04, days: 7}
        judged: true

  - name: the weekly report fires at 07:15 on Monday in Pune
    steps:
      - call: {key: weekly_report, first: 2026-01-04, days: 7}
        judged: true

  - name: 03:00 on Monday in Pune is another day in UTC
    steps:
      - call: {key: early_monday, first: 2026-01-04, days: 7}
        judged: true

  - name: the close fires on all five weekdays in Pune, and on no other day
    steps:
      - call: {key: weekday_close, first: 2026-01-04, days: 7}
        judged: true

  - name: every week of every year is like the first
    steps:
      - call: {key: daily_refresh, first: 2026-01-04, days: 10227}
        judged: true
      - call: {key: weekly_report, first: 2026-01-04, days: 10227}
        judged: true
      - call: {key: early_monday, first: 2026-01-04, days: 10227}
        judged: true
      - call: {key: weekday_close, first: 2026-01-04, days: 10227}
        judged: true
