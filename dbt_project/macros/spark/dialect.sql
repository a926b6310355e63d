{% macro spark__fail(message) -%}
    raise_error({{ message }})
{%- endmacro %}

{# dbt-spark's own fails on NULL, and drops the fraction of a second. #}
{% macro spark__dateadd(datepart, interval, from_date_or_timestamp) -%}
    timestampadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}

{# dbt-spark's escape_single_quotes leaves backslashes to be read as escapes. #}
{% macro spark_string(text) -%}
    '{{ text | replace('\\', '\\\\') | replace("'", "\\'") }}'
{%- endmacro %}

{% macro spark__declared_type(name) %}
    {{ return({
        'int': 'integer',
        'string': 'varchar',
        'timestamp_ntz': 'timestamp',
        'timestamp': 'timestamp with time zone',
    }.get(name, name)) }}
{% endmacro %}
