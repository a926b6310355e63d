title: Refresh every day with a GitHub workflow
track: schedule
order: 210
driver: document
generated: 40
starter_fails: nothing else starts it but a person
hints:
  - Four things are wrong. Ask what starts a run, what its token may do, what a second run does to the first, and what each step needs from the one before.
  - "`on` needs a `schedule` and no `push`. A schedule is a list, and each item has a `cron`, in UTC, with the minute first."
  - "A token that only checks out code needs `contents: read`. The group must be the same in every run, and the newcomer must wait."
  - "Use `- cron: \"30 0 * * *\"`, `permissions: {contents: read}`, `group: refresh` and `cancel-in-progress: false`. Then order the steps: load, build, freshness, dashboard."
ideas:
  - name: A failure must stop what depends on it
    assumption: If a command fails, whatever is written below it does not run.
    cases:
      - the four commands run in order
      - a manual run leaves none of them out
      - a failed load stops the rest
      - a failed build stops the rest
      - stale sources stop the dashboard
      - a failed dashboard fails the run
      - a second try that succeeds leaves nothing out
  - name: The clock starts a refresh
    assumption: A data pipeline runs when its code changes, as tests do.
    cases:
      - GitHub accepts the workflow
      - it fires at 00:30 UTC every day, and at no other time
      - nothing else starts it but a person
  - name: One run at a time, for a limited time
    assumption: The newest run makes an older one worthless, and every run ends by itself.
    cases:
      - runs take turns in the group refresh
      - a running load is never cancelled
      - every job times out within 20 minutes
  - name: A job gets only what it needs
    assumption: A token or a secret is safe as long as my own commands do not misuse it.
    cases:
      - every token reads contents and writes nothing
      - no secret is printed
stretch: Add a second job that runs only when the refresh has failed, and writes a line to `$GITHUB_STEP_SUMMARY`. Then work out how you would learn that a scheduled run never started at all.
