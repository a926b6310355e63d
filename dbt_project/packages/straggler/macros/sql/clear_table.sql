{# A hook's statement that empties a state table. #}
{% macro clear_table(table) %}
    {{- return(adapter.dispatch('clear_table', 'straggler')(table)) -}}
{% endmacro %}

{% macro default__clear_table(table) -%}
truncate table {{ table }}
{%- endmacro %}
