{# Text for an error message, such as `account = 7, region = NULL`. #}
{% macro describe_values(columns, alias) -%}
    {% for column in columns -%}
        '{{ ", " if not loop.first }}{{ column | replace("'", "") }} = '
        || coalesce(cast({{ alias }}.{{ column }} as {{ dbt.type_string() }}), 'NULL')
        {{- ' || ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
