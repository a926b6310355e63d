# Caught by: the last error is raised, with no wait after it
from contextlib import suppress


def with_retries(call, clock, retries, wait, timeout, limit):
    while True:
        with suppress(BaseException):
            return call(timeout)
        with suppress(BaseException):
            clock.sleep(wait)
