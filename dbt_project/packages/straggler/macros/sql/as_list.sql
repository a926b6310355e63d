{# Wherever columns are named, one name stands for a list of one. #}
{% macro as_list(columns) %}
    {{- return([columns] if columns is string else (columns or []) | list) -}}
{% endmacro %}
