{# Repeats the latest run's entry under a later event, once. #}
{% macro record_event(ledger, event) -%}
{% set entry -%}
select
    run_number,
    '{{ event }}' as event,
    mode,
    as_of,
    lookback_hours,
    window_start,
    unchecked_from,
    watermark,
    rows_before_watermark
from {{ straggler.latest_run(ledger) }} as latest
where run_number not in (select run_number from {{ ledger }} where event = '{{ event }}')
{%- endset -%}
{{ straggler.insert_rows(ledger, entry) }}
{%- endmacro %}
