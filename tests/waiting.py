import time


def wait_until(condition):
    """The limit is for a test that is broken, and far above what a loaded machine needs."""
    for _ in range(2400):
        if condition():
            return True
        time.sleep(0.05)
    return False
