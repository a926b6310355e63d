{% macro spark__newest_versions(rows, key, version, load_columns) -%}
select * except (straggler_content, straggler_place, straggler_conflicts)
from (
    select
        *,
        row_number() over newest_first as straggler_place,
        lag({{ version }}) over newest_first = {{ version }}
            and lag(straggler_content) over newest_first is distinct from straggler_content
            as straggler_conflicts
    from (
        select
            *,
            struct(* {%- if load_columns %} except ({{ load_columns | join(', ') }}){% endif %})
                as straggler_content
        from {{ rows }}
    )
    window newest_first as (
        partition by {{ key | join(', ') }}
        order by {{ version }} desc
        {%- for column in load_columns %}, {{ column }} asc nulls last{% endfor %}
    )
) as candidate
where case
    when candidate.{{ version }} is null
        then {{ straggler.fail(
            "'The row with ' || " ~ straggler.describe_values(key, 'candidate')
            ~ " || ' has a NULL version. Give it one in the input, or filter it out.'"
        ) }}
    when straggler_conflicts then {{ straggler.version_conflict(key, version, 'candidate') }}
    else straggler_place = 1
end
{%- endmacro %}
