{# dbt looks for an incremental strategy only in the project itself. #}
{% macro get_incremental_version_merge_sql(arg_dict) %}
    {{ return(straggler.get_incremental_version_merge_sql(arg_dict)) }}
{% endmacro %}
