{# Fails the run: nothing says which of two different rows with one key and version is right. #}
{% macro version_conflict(key, version, alias) -%}
    {{ straggler.fail(
        "'Two different rows have ' || " ~ straggler.describe_values(key + [version], alias)
        ~ " || '. Remove the wrong one from the input (and use --full-refresh if the table holds"
        ~ " it), or list the columns that may differ in load_columns.'"
    ) }}
{%- endmacro %}
