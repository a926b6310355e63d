def with_retries(call, clock, retries, wait, timeout, limit):
    began, errors = clock.now(), []
    for pause in [0, *(wait * 2.0**n for n in range(retries))]:
        left = limit - (clock.now() - began) - pause
        if left <= 0:
            break
        clock.sleep(pause / 2)
        clock.sleep(pause / 2)
        try:
            return call(min(left, timeout))
        except (TimeoutError, ConnectionError) as error:
            errors.append(error)
    raise errors[-1]
