-- One row per week, for the whole country. It is not published while there are stragglers.
{{ config(
    materialized='table',
    pre_hook="{{ straggler.refuse_stragglers(ref('late_facts'), ref('ledger'), 'week') }}",
    post_hook="{{ straggler.record_event(ref('ledger'), 'published') }}",
) }}

select
    week,
    admissions
from {{ ref('facts') }}
where location = 'US'
