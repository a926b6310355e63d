# Mutants of our solutions that are still right answers, each with the reason. Model-labelled.
etl-late-sql:
  ">= -> >, in where kept.id = latest.id and kept.version >= latest.version":
    A row of the same id and version is an exact copy, so it replaces the kept row with itself.

etl-reconcile:
  "min -> max, in min(portfolio) as portfolio,":
    The value is compared only when the id has one row, whose min is its max.
  "min -> max, in min(amount) as amount":
    The value is compared only when the id has one row, whose min is its max.

etl-checkpoint:
  "db.execute('begin immediate') -> pass":
    sqlite3 begins one transaction at the first insert, and the contract has no loads side by side.

etl-deletes:
  ">= -> >, in where kept.id = latest.id and kept.version >= latest.version":
    A row of the same id and version is an exact copy, so it replaces the kept row with itself.

etl-totals:
  "union -> union all, in union":
    The days are read only by `in`, to which a repeat makes no difference.

etl-backfill:
  ">= -> >, in where kept.id = latest.id and kept.version >= latest.version":
    A row of the same id and version is an exact copy, so it replaces the kept row with itself.

capacity-plan:
  "dbt.config(materialized='table') -> pass":
    dbt builds a Python model as a table unless it is told otherwise.
  "0 -> -1, in now = 0":
    No job is released before 0, so nothing starts at -1 and time moves to the first release.

capacity-admit:
  'True -> False, in plan = [{**job, "release_at": start} for job, start in zip(jobs, starts, strict=True)]':
    There is one start for each job, so `strict` never has anything to refuse.

recover-classify:
  "row_number -> rank, in qualify row_number() over (partition by id order by seen_at desc) = 1":
    No two looks at one interval have the same `seen_at`, so there are no ties.
  "= -> >=, in where state = 'success'":
    The other states (failed, queued, running) all sort before `success`.
  "= -> <=, in when latest.found = 'complete' and latest.checksum = intervals.checksum then 'confirmed'":
    The other findings (nothing, partial, unreachable) all sort after `complete`.

recover-totals:
  "row_number -> rank, in qualify row_number() over (partition by id order by version desc) = 1":
    There is one row for each id and version, so there are no ties.

recover-drain:
  "len(own) == last['part'] + 1 -> len(own) >= last['part'] + 1, in return last[\"closed_by\"] is not None and len(own) == last[\"part\"] + 1":
    The parts are distinct and count from 0, so there are never more than the highest plus one.

retry-policy:
  "retries == 0 -> retries <= 0, in if retries == 0 or clock.now() + wait >= deadline:":
    The count starts at 0 or more and falls by one, and the loop ends at 0.

run-intervals:
  "timetable == 'interval' -> timetable <= 'interval', in run_after = following if timetable == \"interval\" else tick":
    The only other timetable, `trigger`, sorts after `interval`.

stream-totals:
  ">= -> >, in and kept.batch_id >= newest.batch_id":
    A row of the same group and batch is an exact copy, so it replaces the kept row with itself.

stream-watermark:
  "0 -> 1, in watermark = 0":
    Times are positive, so no window ends before 2 and a watermark of 1 closes none.
  "0 -> -1, in watermark = 0":
    Times are positive, so a watermark of -1 closes no window, like one of 0.

stream-window:
  "'5 minutes' -> '6 minutes', in marked = payments.withWatermark(\"paid_at\", \"5 minutes\")":
    Any delay from 5 to 8 minutes meets the need.

stream-dedup:
  "'10 minutes' -> '11 minutes', in marked = payments.withWatermark(\"sent_at\", \"10 minutes\")":
    Any delay from 10 to 15 minutes meets the need.

stream-join:
  "'2 minutes' -> '3 minutes', in shown = impressions.withWatermark(\"shown_at\", \"2 minutes\").alias(\"i\")":
    Any delay from 2 to 10 minutes meets the need for impressions.
  "'5 minutes' -> '6 minutes', in clicked = clicks.withWatermark(\"clicked_at\", \"5 minutes\").alias(\"c\")":
    Any delay from 5 to 10 minutes meets the need for clicks.

stream-restart:
  "change == 'throttle' -> change >= 'throttle', in if change == \"throttle\":":
    Every other change sorts before `throttle`.
  "change == 'add_feed' -> change <= 'add_feed', in if change == \"add_feed\":":
    Every other change sorts after `add_feed`.

dag-load:
  "2024 -> 2023, in with DAG(\"daily_load\", schedule=\"@daily\", start_date=datetime(2024, 1, 1, tzinfo=UTC)):":
    The start date may be earlier than 1 January 2024.

dag-fan-in:
  "2024 -> 2023, in start_date=datetime(2024, 1, 1, tzinfo=UTC),":
    The start date may be earlier than 1 January 2024.

dag-idempotent:
  "2024 -> 2023, in start_date=datetime(2024, 1, 1, tzinfo=UTC),":
    The start date may be earlier than 1 January 2024.

dag-signal:
  "= -> >=, in select count(*) > 0, count(amount) = count(*)":
    A count of amounts is never above the count of rows.
  "2024 -> 2023, in \"start_date\": datetime(2024, 1, 1, tzinfo=UTC),":
    The start date may be earlier than 1 January 2024.
  "5 -> 6, in poke_interval=5 * 60,":
    The sensor still looks at least every half hour.
  "5 -> 4, in poke_interval=5 * 60,":
    The sensor still looks at least every half hour.
  "60 -> 61, in poke_interval=5 * 60,":
    The sensor still looks at least every half hour.
  "60 -> 59, in poke_interval=5 * 60,":
    The sensor still looks at least every half hour.
  "60 -> 61, in timeout=2 * 60 * 60,":
    The timeout is still from one hour to three.
  "60 -> 59, in timeout=2 * 60 * 60,":
    The timeout is still from one hour to three.
  "2 -> 3, in timeout=2 * 60 * 60,":
    The timeout is still from one hour to three.
  "2 -> 1, in timeout=2 * 60 * 60,":
    The timeout is still from one hour to three.
  "60 -> 61, in timeout=2 * 60 * 60, (2)":
    The timeout is still from one hour to three.
  "60 -> 59, in timeout=2 * 60 * 60, (2)":
    The timeout is still from one hour to three.

dag-cleanup:
  "18 -> 19, in create or replace table work_{{ ds_nodash }} (portfolio varchar, amount decimal(18, 2));":
    The work table still holds every amount below a billion exactly.
  "2 -> 3, in create or replace table work_{{ ds_nodash }} (portfolio varchar, amount decimal(18, 2));":
    The work table still holds every amount below a billion exactly.
  "= -> >=, in select count(*) > 0, count(amount) = count(*) from work_{{ ds_nodash }}":
    A count of amounts is never above the count of rows.
  "2024 -> 2023, in start_date=datetime(2024, 1, 1, tzinfo=UTC),":
    The start date may be earlier than 1 January 2024.
