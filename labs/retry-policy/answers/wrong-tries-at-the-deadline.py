# Caught by: a wait that would reach the limit is not begun
BRIEF = (ConnectionError, TimeoutError)


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    while True:
        try:
            return call(min(timeout, deadline - clock.now()))
        except BRIEF:
            if retries == 0 or clock.now() + wait > deadline:
                raise
        clock.sleep(wait)
        retries -= 1
        wait *= 2
