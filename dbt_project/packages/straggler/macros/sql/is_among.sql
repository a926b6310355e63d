{# A condition: `query` has a row with this alias's values. Unlike IN, it matches NULLs. #}
{% macro is_among(columns, alias, query) -%}
    exists (
        select 1 from (
            {{ query }}
        ) as listed
        where {{ straggler.same_values(columns, 'listed', alias) }}
    )
{%- endmacro %}
