"""When a cron expression fires, what it is in UTC, and which runs Airflow makes of it."""
