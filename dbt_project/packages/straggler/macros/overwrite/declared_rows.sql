{# `rows`, unless one lies outside the declared partitions or a partition's input is absent. #}
{% macro duckdb__declared_rows(rows, columns, declared, delivered) -%}
select batch.*
from {{ rows }} as batch
where case
    when exists (
        select 1 from (
            {{ declared }}
        ) as declared
        where {{ straggler.same_values(columns, 'declared', 'batch') }}
    ) then true
    else {{ straggler.fail(
        "'A row has ' || " ~ straggler.describe_values(columns, 'batch')
        ~ " || ', a partition that this run did not declare. Declare it, or filter the row out.'"
    ) }}
end
{%- if delivered %}

{#- A branch of its own, because a condition on the rows is never evaluated when there are none. #}

union all by name

select {% for column in columns %}batch.{{ column }}{{ ', ' if not loop.last }}{% endfor %}
from (
    {{ declared }}
) as declared
anti join (
    {{ delivered }}
) as delivered on {{ straggler.same_values(columns, 'declared', 'delivered') }}
left join (select * from {{ rows }} limit 0) as batch on true
where {{ straggler.fail(
    "'The input for ' || " ~ straggler.describe_values(columns, 'declared')
    ~ " || ' has not been delivered. Run again when it has.'"
) }}
{%- endif %}
{%- endmacro %}
