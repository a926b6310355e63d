# Task: retry only what may pass, end in time, and never hide a failure. This
# loop gets through a dropped connection, and is wrong about nearly all else.
#
# Read:  python verify.py lesson retry-policy
# Grade: python verify.py --practice retry-policy


def with_retries(call, clock, retries, wait, timeout, limit):
    for _ in range(retries + 1):
        try:
            return call(None)
        except Exception:
            clock.sleep(wait)
    return None
