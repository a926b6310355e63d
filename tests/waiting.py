import time


def wait_until(condition, seconds=300):
    """Returns what it found. The limit is far above what a loaded machine needs."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"{condition} did not come true in {seconds} s"
        time.sleep(0.1)
    return found
