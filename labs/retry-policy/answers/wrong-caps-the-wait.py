# Caught by: waits go on doubling, however long they get
BRIEF = (ConnectionError, TimeoutError)


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    while True:
        try:
            return call(min(timeout, deadline - clock.now()))
        except BRIEF:
            if retries == 0 or clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        retries -= 1
        wait = min(2 * wait, 3600)
