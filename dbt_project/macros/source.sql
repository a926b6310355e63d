{#
    An engine resolves a relative path against the working directory, so a source that is read from
    files gets its full location here. Any other source is left as it is.
#}
{% macro source(source_name, table_name) %}
    {% set relation = builtins.source(source_name, table_name) %}
    {% if not execute or not source_location(source_name, table_name) %}
        {{ return(relation) }}
    {% endif %}
    {% set files = read_files(source_pattern(source_name, table_name)) %}
    {{ return(relation.replace(external=files) if relation.external else files) }}
{% endmacro %}

{# The glob of a source's files. The var `data_dir` stands in for the project's `../data`. #}
{% macro source_pattern(source_name, table_name) %}
    {% set location = source_location(source_name, table_name) %}
    {% set folder = var('data_dir', invocation_args_dict.project_dir ~ '/../data') %}
    {% if folder is not string or not folder or ('://' in folder and target.type == 'duckdb') %}
        {% do exceptions.raise_compiler_error(
            "The var data_dir is '" ~ folder ~ "'. Give the path of a local folder, in quotes."
        ) %}
    {% endif %}
    {{ return(location | replace('../data', escape_glob(folder), 1)) }}
{% endmacro %}

{# A source's `external_location`, or nothing when it is a table. #}
{% macro source_location(source_name, table_name) %}
    {{ return(adapter.dispatch('source_location', 'straggler')(source_name, table_name)) }}
{% endmacro %}

{% macro duckdb__source_location(source_name, table_name) %}
    {{ return((builtins.source(source_name, table_name).external or '') | trim("'")) }}
{% endmacro %}

{% macro escape_glob(path) %}
    {{ return(adapter.dispatch('escape_glob', 'straggler')(path)) }}
{% endmacro %}

{% macro duckdb__escape_glob(path) %}
    {{ return(modules.re.sub('[*?[]', '[\\g<0>]', path)) }}
{% endmacro %}

{% macro read_files(pattern) %}
    {{ return(adapter.dispatch('read_files', 'straggler')(pattern)) }}
{% endmacro %}

{% macro duckdb__read_files(pattern) -%}
    read_parquet('{{ dbt.escape_single_quotes(pattern) }}', hive_partitioning = false)
{%- endmacro %}
