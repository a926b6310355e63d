# What the bank's feed can do, for `python verify.py check dbt_project`.
version: 1
inputs:
  bank.movements:
    key: [movement_id]
    arrival: delivered_at
    arrival_ties: true
    event_time: business_date
    late_by: unbounded
    future_dates: true
    changed_at: changed_at
    # The lookback. A later change is a straggler, which stops the build on purpose.
    changes_late_by: 3d
    updates: new_version
    version: version
    mutable: [business_date, portfolio, amount]
    out_of_order: true
    redelivery: true
    deletes: {is_deleted: true}
    nullable: []
models:
  movements:
    key: [movement_id]
  daily_positions:
    key: [business_date, portfolio]
