{# A subquery for the ledger's latest `merged` entry: one row, or none before the first build. #}
{% macro latest_run(ledger) -%}
    (
        select * from {{ ledger }}
        where event = 'merged' and run_number = (select max(run_number) from {{ ledger }})
    )
{%- endmacro %}
