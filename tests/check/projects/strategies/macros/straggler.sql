{% macro get_incremental_version_merge_sql(arg_dict) %}
    {{ return(straggler.get_incremental_version_merge_sql(arg_dict)) }}
{% endmacro %}

{% macro get_incremental_partition_overwrite_sql(arg_dict) %}
    {{ return(straggler.get_incremental_partition_overwrite_sql(arg_dict)) }}
{% endmacro %}
