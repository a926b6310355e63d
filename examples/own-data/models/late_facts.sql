-- The versions that the lookback passed over, and that are newer than those in `facts`.
{{ config(
    materialized='table',
    post_hook="{{ straggler.record_event(ref('ledger'), 'checked') }}",
) }}

{{ straggler.stragglers(
    ref('deliveries'),
    merged=ref('facts'),
    ledger=ref('ledger'),
    key=['location', 'week'],
    version='delivered_on',
    changed_at='week',
    arrival='delivered_on',
    columns=['admissions'],
) }}
