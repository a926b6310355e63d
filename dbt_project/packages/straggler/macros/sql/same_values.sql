{# A condition: two aliases agree on these columns, with NULL equal to NULL. #}
{% macro same_values(columns, left, right) -%}
    ({% for column in columns -%}
        {{ left }}.{{ column }} is not distinct from {{ right }}.{{ column }}
        {{- ' and ' if not loop.last }}
    {%- else -%}
        true
    {%- endfor %})
{%- endmacro %}
