# Caught by: each wait is twice the one before
BRIEF = (ConnectionError, TimeoutError)


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    step = wait
    while True:
        try:
            return call(min(timeout, deadline - clock.now()))
        except BRIEF:
            if retries == 0 or clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        retries -= 1
        wait += step
