{#
    Ends a model: the table keeps the highest version of each key that `rows` has ever held.

    rows            A relation, or the name of a CTE
    key, version    A column or a list of them; one column
    load_columns    May differ between copies of one version. The copy that sorts first is kept
    partition_log   {'table': ..., 'columns': ...}: receives the old and new values of these
                    columns for every row that a merge changes. `table` is rendered like a hook
#}
{% macro version_merge(rows, key, version, load_columns=[], partition_log=none) %}
    {%- set key = straggler.as_list(key) -%}
    {%- set load_columns = straggler.as_list(load_columns) -%}
    {%- if not key or version is not string -%}
        {%- do exceptions.raise_compiler_error(
            "version_merge needs a key and one version column, as in "
            ~ "version_merge('batch', key='id', version='version')."
        ) -%}
    {%- endif -%}
    {%- for column in load_columns if column | lower in (key + [version]) | map('lower') -%}
        {%- do exceptions.raise_compiler_error(
            "Take " ~ column ~ " out of load_columns: it is the version or part of the key."
        ) -%}
    {%- endfor -%}
    {%- if partition_log -%}
        {#- Rendering it here makes its ref() a dependency. -#}
        {%- do render(partition_log['table']) -%}
    {%- endif -%}
    {%- do config(
        materialized='incremental',
        incremental_strategy='version_merge',
        on_schema_change='fail',
        meta={'version_merge': {
            'key': key,
            'version': version,
            'load_columns': load_columns,
            'partition_log': partition_log,
        }},
    ) -%}
    {{ adapter.dispatch('newest_versions', 'straggler')(rows, key, version, load_columns) }}
{% endmacro %}
