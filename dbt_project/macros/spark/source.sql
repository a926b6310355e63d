{% macro spark__source_location(source_name, table_name) %}
    {% set declared = graph.sources[['source', project_name, source_name, table_name] | join('.')] %}
    {{ return(declared.config.meta.get('external_location')) }}
{% endmacro %}

{% macro spark__escape_glob(path) %}
    {{ return(modules.re.sub('[][*?{}\\\\]', '\\\\\\g<0>', path)) }}
{% endmacro %}

{% macro spark__read_files(pattern, format='parquet') -%}
    {{ format }}.`{{ pattern | replace('`', '``') }}`
{%- endmacro %}
