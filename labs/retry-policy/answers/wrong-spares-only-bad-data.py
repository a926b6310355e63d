# Caught by: a bug, a missing file and an interrupt are not retried
def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit
    while True:
        try:
            return call(min(timeout, deadline - clock.now()))
        except ValueError:
            raise
        except Exception:
            if retries == 0 or clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        retries -= 1
        wait *= 2
