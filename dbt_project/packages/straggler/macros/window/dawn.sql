{# Stands for "no lower bound". A plain comparison lets the engine skip files; an OR does not. #}
{% macro dawn() -%}
    timestamp '0001-01-01 00:00:00'
{%- endmacro %}
