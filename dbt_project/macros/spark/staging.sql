{#
    Spark overwrites Parquet by deleting it first, and a killed append can leave files that the
    next one commits. So a table is never written in place. It has two folders: the next contents
    are staged in the one that it is not using, and one change in the metastore switches to them.
#}

{# Writes `query` to the table's spare folder, and returns that folder. No reader sees a change. #}
{% macro stage_table(table, query) %}
    {% set in_use = reported_location('table extended ' ~ table) if load_relation(table) else '' %}
    {{ return(stage_rows(table, 'b' if in_use.endswith('__a') else 'a', query)) }}
{% endmacro %}

{% macro stage_rows(table, suffix, query) %}
    {% set schema_folder = reported_location('schema ' ~ table.schema) %}
    {% set folder = schema_folder ~ '/' ~ table.identifier ~ '__' ~ suffix %}
    {% do run_query(
        'insert overwrite directory ' ~ spark_string(folder) ~ ' using parquet\n' ~ query
    ) %}
    {{ return(folder) }}
{% endmacro %}

{# The statement that makes a staged folder the contents of a table with the same columns. #}
{% macro switch_table(table, folder) -%}
    alter table {{ table }} set location {{ spark_string(folder) }}
{%- endmacro %}

{# The statement that makes a new table of a staged folder. #}
{% macro adopt_folder(table, folder) -%}
    create table {{ table }} using parquet
    {#- Otherwise a bracket in the folder's path is read as a pattern. #}
    options (`__globPaths__` 'false')
    location {{ spark_string(folder) }}
{%- endmacro %}

{% macro reported_location(subject) %}
    {% set rows = run_query('describe ' ~ subject).rows | selectattr(0, 'eq', 'Location') | list %}
    {{ return(rows[-1][1]) }}
{% endmacro %}

{# Each column as `name type`. #}
{% macro typed_columns(rows) %}
    {% set columns = [] %}
    {% for row in run_query('describe select * from ' ~ rows).rows %}
        {% do columns.append(row[0] ~ ' ' ~ row[1]) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
