-- One row for each movement: its highest version. Tombstones stay, so that an old version that
-- arrives after a delete cannot bring the movement back.
{{ config(post_hook="{{ straggler.record_merge(ref('run_ledger'), ref('run_window')) }}") }}

with batch as (
    select * from {{ ref('stg_movements') }}
    where {{ straggler.in_window(ref('run_window'), 'changed_at', 'delivered_at') }}
)

{{ straggler.version_merge(
    'batch',
    key='movement_id',
    version='version',
    load_columns=['delivered_at'],
    partition_log={'table': "{{ ref('dirty_days') }}", 'columns': 'business_date'},
) }}
