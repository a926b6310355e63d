{#
    DuckDB resolves a relative path against the working directory, so a source that is read from
    files gets its full location here. Any other source is left as it is.
#}
{% macro source(source_name, table_name) %}
    {% set relation = builtins.source(source_name, table_name) %}
    {% if not execute or not relation.external %}
        {{ return(relation) }}
    {% endif %}
    {{ return(relation.replace(external=read_files(source_pattern(source_name, table_name)))) }}
{% endmacro %}

{# The glob of a source's files. The var `data_dir` stands in for the project's `../data`. #}
{% macro source_pattern(source_name, table_name) %}
    {% set location = builtins.source(source_name, table_name).external | trim("'") %}
    {% set folder = var('data_dir', invocation_args_dict.project_dir ~ '/../data') %}
    {% if folder is not string or not folder or '://' in folder %}
        {% do exceptions.raise_compiler_error(
            "The var data_dir is '" ~ folder ~ "'. Give the path of a local folder, in quotes."
        ) %}
    {% endif %}
    {{ return(location | replace('../data', escape_glob(folder), 1)) }}
{% endmacro %}

{% macro escape_glob(path) %}
    {{ return(modules.re.sub('[*?[]', '[\\g<0>]', path)) }}
{% endmacro %}

{% macro read_files(pattern) -%}
    read_parquet('{{ dbt.escape_single_quotes(pattern) }}', hive_partitioning = false)
{%- endmacro %}
