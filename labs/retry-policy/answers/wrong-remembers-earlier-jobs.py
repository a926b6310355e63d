# Caught by: a second job starts afresh
BRIEF = (ConnectionError, TimeoutError)
failures = []


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    while True:
        try:
            return call(min(timeout, deadline - clock.now()))
        except BRIEF:
            failures.append(clock.now())
            if len(failures) > retries or clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        wait *= 2
