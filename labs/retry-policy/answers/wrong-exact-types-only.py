# Caught by: every kind of ConnectionError is brief
BRIEF = (ConnectionError, TimeoutError)


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    while True:
        try:
            return call(min(timeout, deadline - clock.now()))
        except BRIEF as error:
            if type(error) not in BRIEF or retries == 0 or clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        retries -= 1
        wait *= 2
