# Caught by: time spent in calls counts towards the limit
BRIEF = (ConnectionError, TimeoutError)


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    while True:
        try:
            return call(min(timeout, deadline - clock.now()))
        except BRIEF:
            if retries == 0 or wait >= limit:
                raise
        clock.sleep(wait)
        limit -= wait
        retries -= 1
        wait *= 2
