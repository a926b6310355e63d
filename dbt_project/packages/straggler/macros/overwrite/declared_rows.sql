{# `rows`, unless one lies outside the declared partitions or a partition's input is absent. #}
{% macro default__declared_rows(rows, columns, declared, delivered) -%}
select batch.*
from {{ rows }} as batch
where case
    when {{ straggler.is_among(columns, 'batch', declared) }} then true
    else {{ straggler.fail(
        "'A row has ' || " ~ straggler.describe_values(columns, 'batch')
        ~ " || ', a partition that this run did not declare. Declare it, or filter the row out.'"
    ) }}
end
{%- if delivered %}

{#- This adds no row. A condition on the rows above would never be evaluated when there are none. #}

union all

select batch.*
from (
    {{ declared }}
) as declared
left join (select * from {{ rows }} limit 0) as batch on true
where case
    when {{ straggler.is_among(columns, 'declared', delivered) }} then false
    else {{ straggler.fail(
        "'The input for ' || " ~ straggler.describe_values(columns, 'declared')
        ~ " || ' has not been delivered. Run again when it has.'"
    ) }}
end
{%- endif %}
{%- endmacro %}
