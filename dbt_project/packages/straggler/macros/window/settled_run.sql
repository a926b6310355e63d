{#
    An expression for the number of the latest run that is known to have missed nothing: it was
    published, or it loaded all history. 0 when there is none.
#}
{% macro settled_run(ledger) -%}
    (
        select coalesce(max(run_number), 0) from {{ ledger }}
        where event = 'published' or mode = 'full'
    )
{%- endmacro %}
