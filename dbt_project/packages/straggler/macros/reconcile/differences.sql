{#
    A query with one row for each key on which two relations disagree: the key, `problem`, each
    side's row count, and each side's values. NULL equals only NULL, in keys too.

    It groups instead of using EXCEPT, which cannot see duplicates, and compares key by key, so
    errors that cancel out in a total still show.
#}
{% macro differences(expected, actual, key, columns) %}
    {%- set key = straggler.as_list(key) -%}
    {%- set columns = straggler.as_list(columns) -%}
select
    {%- for column in key %}
    coalesce(expected.{{ column }}, actual.{{ column }}) as {{ column }},
    {%- endfor %}
    case
        when expected.straggler_rows is null then 'unexpected'
        when actual.straggler_rows is null then 'missing'
        when expected.straggler_rows > 1 or actual.straggler_rows > 1 then 'duplicated'
        else 'mismatched'
    end as problem,
    {%- for column in columns %}
    {%- for side in ['expected', 'actual'] %}
    {{ side }}.{{ column }} as {{ adapter.quote(side ~ '_' ~ column | trim('"`')) }},
    {%- endfor %}
    {%- endfor %}
    coalesce(expected.straggler_rows, 0) as expected_row_count,
    coalesce(actual.straggler_rows, 0) as actual_row_count
from {% for side, rows in [('expected', expected), ('actual', actual)] -%}
(
    select
        {{ key | join(', ') }},
        {%- for column in columns %}
        min({{ column }}) as {{ column }},
        {%- endfor %}
        count(*) as straggler_rows
    from {{ rows }}
    group by {{ key | join(', ') }}
) as {{ side }}
{{ 'full outer join ' if loop.first }}
{%- endfor -%}
    on {{ straggler.same_values(key, 'expected', 'actual') }}
where coalesce(expected.straggler_rows, 0) != 1
    or coalesce(actual.straggler_rows, 0) != 1
    or not {{ straggler.same_values(columns, 'expected', 'actual') }}
{% endmacro %}
