-- One row for each delivered version that `movements` should hold and does not.
{{ config(
    materialized='table',
    post_hook="{{ straggler.record_event(ref('run_ledger'), 'checked') }}",
) }}

{{ straggler.stragglers(
    ref('stg_movements'),
    merged=ref('movements'),
    ledger=ref('run_ledger'),
    key='movement_id',
    version='version',
    changed_at='changed_at',
    arrival='delivered_at',
    columns=['business_date', 'portfolio', 'amount', 'is_deleted', 'changed_at'],
) }}
