title: Retry what may pass, and stop in time
track: schedule
order: 220
driver: function
function: with_retries
parameters: [call, clock, retries, wait, timeout, limit]
generated: 250
starter_fails: bad data is not retried
hints:
  - The starter treats every error alike. Which ones could go differently on the next try?
  - A bare `raise` inside `except` raises the error that you have just caught. Decide there, before you sleep, whether another try will follow.
  - Work out `deadline = clock.now() + limit` once. Both the time that a try may take and the choice to wait depend on it.
  - >-
    Call `call(min(timeout, deadline - clock.now()))`. Under `except (ConnectionError,
    TimeoutError)`, raise if no retries are left or `clock.now() + wait >= deadline`. Otherwise
    sleep, and double `wait`.
ideas:
  - name: Only a brief fault is worth another try
    assumption: Any failure may pass if it is tried again.
    cases:
      - bad data is not retried
      - bad data after a brief fault ends the retries
      - a bug, a missing file and an interrupt are not retried
      - every kind of ConnectionError is brief
  - name: Giving up is a failure, and must look like one
    assumption: Once the retries are used up, there is nothing left to do.
    cases:
      - the last error is raised, with no wait after it
      - with no retries there is still one try
  - name: Everything ends in time
    assumption: A call always comes back, so counting the tries is enough.
    cases:
      - a stuck call is ended and tried again
      - the last try gets only the time that is left
      - time spent in calls counts towards the limit
      - a wait that would reach the limit is not begun
  - name: Waits grow
    assumption: A service that has just failed is helped by being asked again at the same pace.
    cases:
      - each wait is twice the one before
      - a second job starts afresh
stretch: >-
  Add jitter: wait a random time between zero and the full wait. Simulate 100 jobs that fail in the
  same second, and count the most tries that fall in any one second, with and without it.
