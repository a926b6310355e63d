BRIEF = (ConnectionError, TimeoutError)


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    while True:
        try:
            return call(min(timeout, deadline - clock.now()))
        except BRIEF:
            # Decided before the wait, so that a failure is reported as soon as it is certain.
            if retries == 0 or clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        retries -= 1
        wait *= 2
