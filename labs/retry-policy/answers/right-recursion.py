from time import monotonic, sleep


def with_retries(call, clock, retries, wait, timeout, limit):
    began = monotonic()
    try:
        return call(timeout if timeout < limit else limit)
    except Exception as error:
        left = limit - (monotonic() - began) - wait
        if not isinstance(error, ConnectionError | TimeoutError) or not retries or left <= 0:
            raise error
        sleep(wait)
        return with_retries(call, clock, retries - 1, wait * 2, timeout, left)
