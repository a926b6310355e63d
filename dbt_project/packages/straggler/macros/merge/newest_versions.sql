{# One row for each key. Most keys come once, so only the others are sorted. #}
{% macro duckdb__newest_versions(rows, key, version, load_columns) -%}
select * from (
    with straggler_contested as (
        select {{ key | join(', ') }}
        from {{ rows }}
        group by all
        having count(*) > 1 or count({{ version }}) = 0
    ),

    straggler_candidates as (
        select
            batch.*,
            struct_pack(*columns(
                batch.* {%- if load_columns %} exclude ({{ load_columns | join(', ') }}){% endif %}
            )) as straggler_content
        from {{ rows }} as batch
        semi join straggler_contested as contested
            on {{ straggler.same_values(key, 'batch', 'contested') }}
    )

    select batch.*
    from {{ rows }} as batch
    anti join straggler_contested as contested
        on {{ straggler.same_values(key, 'batch', 'contested') }}

    union all

    (select candidate.* exclude (straggler_content)
    from straggler_candidates as candidate
    window newest_first as (
        partition by {% for column in key %}candidate.{{ column }}{{ ', ' if not loop.last }}{% endfor %}
        order by candidate.{{ version }} desc
        {%- for column in load_columns %}, candidate.{{ column }} asc nulls last{% endfor %}
    )
    qualify case
        when candidate.{{ version }} is null
            then {{ straggler.fail(
                "'The row with ' || " ~ straggler.describe_values(key, 'candidate')
                ~ " || ' has a NULL version. Give it one in the input, or filter it out.'"
            ) }}
        when lag(candidate.{{ version }}) over newest_first = candidate.{{ version }}
            and lag(straggler_content) over newest_first is distinct from straggler_content
            then {{ straggler.version_conflict(key, version, 'candidate') }}
        else row_number() over newest_first = 1
    end
    {#- Stored in order of loading, old rows can be skipped by later merges. #}
    {% if load_columns %}order by candidate.{{ load_columns[0] }}{% endif %})
)
{%- endmacro %}
