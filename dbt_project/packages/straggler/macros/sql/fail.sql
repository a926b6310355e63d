{#
    An expression that fails its statement. `message` is SQL. Put it in a branch of a CASE: as a
    bare filter, the optimiser moves it ahead of the joins that should have kept rows from it.
#}
{% macro fail(message) %}
    {{- return(adapter.dispatch('fail', 'straggler')(message)) -}}
{% endmacro %}

{% macro duckdb__fail(message) -%}
    error({{ message }})
{%- endmacro %}
