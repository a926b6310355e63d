{# An expression that fails its statement when a row reaches it. `message` is SQL. #}
{% macro fail(message) %}
    {{- return(adapter.dispatch('fail', 'straggler')(message)) -}}
{% endmacro %}

{% macro duckdb__fail(message) -%}
    error({{ message }})
{%- endmacro %}
