import tenacity


def with_retries(call, clock, retries, wait, timeout, limit):
    deadline = clock.now() + limit

    @tenacity.retry(
        retry=tenacity.retry_if_exception_type((ConnectionError, TimeoutError)),
        wait=tenacity.wait_exponential(multiplier=wait),
        stop=tenacity.stop_after_attempt(retries + 1) | tenacity.stop_before_delay(limit),
        reraise=True,
    )
    def attempt():
        return call(timeout=min(timeout, deadline - clock.now()))

    return attempt()
