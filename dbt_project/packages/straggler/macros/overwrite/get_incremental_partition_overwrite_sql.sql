{% macro get_incremental_partition_overwrite_sql(arg_dict) %}
    {% set settings = straggler.strategy_settings('partition_overwrite') %}
    {{ return(adapter.dispatch('overwrite_partitions', 'straggler')(
        arg_dict['target_relation'],
        arg_dict['temp_relation'],
        arg_dict['dest_columns'],
        settings['partition_by'],
        render(settings['declared']),
    )) }}
{% endmacro %}

{# Deleting by what was declared, not by what the batch holds, clears a partition left empty. #}
{% macro default__overwrite_partitions(target, batch, columns, partition_by, declared) %}
    {%- set column_list = get_quoted_csv(columns | map(attribute='name')) %}

    delete from {{ target }} as held
    where {{ straggler.is_among(partition_by, 'held', declared) }};

    insert into {{ target }} ({{ column_list }})
    select {{ column_list }} from {{ batch }}
{% endmacro %}
