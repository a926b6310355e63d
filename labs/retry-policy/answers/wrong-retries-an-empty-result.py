# Caught by: an empty result is a success
BRIEF = (ConnectionError, TimeoutError)


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    while True:
        try:
            result = call(min(timeout, deadline - clock.now()))
            if result is not None or retries == 0:
                return result
        except BRIEF:
            if retries == 0 or clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        retries -= 1
        wait *= 2
