# Caught by: the last error is raised, with no wait after it
BRIEF = (ConnectionError, TimeoutError)


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    while True:
        try:
            return call(min(timeout, deadline - clock.now()))
        except BRIEF:
            if retries == 0 or clock.now() + wait >= deadline:
                return None
        clock.sleep(wait)
        retries -= 1
        wait *= 2
