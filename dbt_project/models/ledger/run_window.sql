-- One row: this run's bounds, frozen so that every later model sees the same deliveries.
{{ config(pre_hook="{{ check_deliveries(ref('delivery_files'), ref('run_ledger')) }}") }}

{% set replaced_files_start %}
    (
        select min(first_delivered_at) from {{ ref('delivery_files') }}
        where seen_after_run >= {{ straggler.settled_run(ref('run_ledger')) }}
    )
{% endset %}

{{ straggler.lookback_window(
    source('bank', 'movements'),
    arrival='delivered_at',
    ledger=ref('run_ledger'),
    reread_from=replaced_files_start,
) }}
