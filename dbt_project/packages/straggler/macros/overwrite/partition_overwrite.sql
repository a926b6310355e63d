{#
    Ends a model: afterwards the declared partitions hold exactly `rows`, even when that is
    nothing, and the others are as they were.

    rows            A relation, or the name of a CTE
    partition_by    A column or a list of them
    declared        A query for the partitions to replace. It is rendered like a hook, and cannot
                    see the model's CTEs
    delivered       Optional, rendered likewise: the partitions whose input is known to be there
#}
{% macro partition_overwrite(rows, partition_by, declared, delivered=none) %}
    {%- set columns = straggler.as_list(partition_by) -%}
    {%- if not columns or declared is not string -%}
        {%- do exceptions.raise_compiler_error(
            "partition_overwrite needs partition_by and a query for the declared partitions, as "
            ~ "in partition_overwrite('totals', 'day', 'select current_date as day')."
        ) -%}
    {%- endif -%}
    {%- do config(
        materialized='incremental',
        incremental_strategy='partition_overwrite',
        on_schema_change='fail',
        meta={'partition_overwrite': {'partition_by': columns, 'declared': declared}},
    ) -%}
    {{ adapter.dispatch('declared_rows', 'straggler')(
        rows, columns, render(declared), render(delivered) if delivered else none
    ) }}
{% endmacro %}
