# A fictional incident, on the last day of the warehouse's sample data. Times are UTC.
title: Month-end close, 31 March 2026
summary: The orchestrator's database was lost at 21:20, after the statements went out at 21:00.
lead: Duty incident manager
history_restored_to: 2026-03-31 20:00
restore_reported: success
restart_at: 2026-03-31 22:00

owned_units: 6
borrowed:
  units: 4
  lender: Analytics platform
  until: 2026-03-31 23:30

validation_minutes: 5
margin_minutes: 5
agreed_by: Finance control

over_when:
  data_reconciles:
    check: No key or portfolio differs from the 18:00 sign-off
    owner: Finance control
  inputs_up:
    check: The booking system delivers, and its files can be read
    owner: Platform on-call
    seen: 18:00 delivery read at 21:52
  deadline_reachable:
    check: The report can still be filed by 23:30
    owner: Regulatory reporting
  consumer_access_tried:
    check: A desk opens its positions with its own login
    owner: Client reporting
