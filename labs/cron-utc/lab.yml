title: Write a local time as cron in UTC
track: schedule
order: 200
driver: document
generated: 40
starter_fails: the daily refresh fires at 06:00 in Pune
hints:
  - The starter gives the times on a clock in Pune, but the scheduler reads them in UTC. Which of the two is ahead, and by how much?
  - Subtract 5 hours and 30 minutes from each time. The minute is the first field, and the hour the second.
  - Two of the times go back past midnight. What day is it in UTC then?
  - 03:00 on Monday in Pune is 21:30 on Sunday in UTC, which is `30 21 * * SUN`. For the close, move both ends of `MON-FRI` back by a day.
ideas:
  - name: A scheduler has its own clock
    assumption: Cron reads a time as the people who asked for it do.
    cases:
      - the file has the four keys and no other
      - the daily refresh fires at 06:00 in Pune
      - the weekly report fires at 07:15 on Monday in Pune
  - name: The day moves with the time
    assumption: Another time zone changes the hour and the minute, but Monday stays Monday.
    cases:
      - 03:00 on Monday in Pune is another day in UTC
      - the close fires on all five weekdays in Pune, and on no other day
  - name: Two day fields mean either
    assumption: Filling in the day of the month or the month can only narrow a schedule, and harmlessly.
    cases:
      - every week of every year is like the first
stretch: Write 03:00 on the first of every month in Pune, and then 06:00 daily in London, as cron in UTC. Check both with the `schedule` command, which says why neither is easy.
