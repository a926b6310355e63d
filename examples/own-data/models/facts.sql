-- One row per location and week: its newest version. A delivery's date is also its version.
{{ config(post_hook="{{ straggler.record_merge(ref('ledger'), ref('frozen_window')) }}") }}

with batch as (
    select * from {{ ref('deliveries') }}
    where {{ straggler.in_window(ref('frozen_window'), changed_at='week', arrival='delivered_on') }}
)

{{ straggler.version_merge('batch', key=['location', 'week'], version='delivered_on') }}
