{#
    Stages the overwrite, and returns the statement that switches to it. Spark's own dynamic
    overwrite would keep the old rows of a partition that came out empty.
#}
{% macro spark__overwrite_partitions(target, batch, columns, partition_by, declared) %}
    {% set column_list = get_quoted_csv(columns | map(attribute='name')) %}
    {% set overwritten %}
        select {{ column_list }} from {{ target }} as held
        where not {{ straggler.is_among(partition_by, 'held', declared) }}
        union all
        select {{ column_list }} from {{ batch }}
    {% endset %}
    {{ return([switch_table(target, stage_table(target, overwritten))]) }}
{% endmacro %}
