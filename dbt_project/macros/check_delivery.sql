{# Holds one file to the source's declared columns, and returns its earliest `delivered_at`. #}
{% macro check_delivery(path) %}
    {% set columns = graph.sources['source.straggler.bank.movements'].columns.values() | list %}
    {% set rows = read_files(escape_glob(path)) %}
    {% set refusal = "The delivery " ~ path ~ " " %}
    {% set advice = ". Nothing was loaded. Replace the file with a good copy, and build again." %}
    {% set unreadable = refusal ~ "is corrupt or truncated" ~ advice %}

    {% set types = {} %}
    {% for row in try_or_compiler_error(unreadable, run_query, 'describe select * from ' ~ rows).rows %}
        {% do types.update({row[0] | lower: adapter.dispatch('declared_type', 'straggler')(row[1])}) %}
    {% endfor %}
    {% set faults = [] %}
    {% for column in columns %}
        {% if column.name not in types %}
            {% do faults.append("has no column " ~ column.name) %}
        {% elif types[column.name] != column.data_type %}
            {% do faults.append(
                "has " ~ column.name ~ " as " ~ types[column.name] ~ ", not " ~ column.data_type
            ) %}
        {% endif %}
    {% endfor %}
    {% if faults %}
        {% do exceptions.raise_compiler_error(refusal ~ faults | join(' and ') ~ advice) %}
    {% endif %}

    {# The hash makes DuckDB decode every page instead of answering from the footer. #}
    {% set scan %}
        select
            {% for column in columns %}
            count(*) filter (
                where {{ column.name }} is null
                {{ 'and not is_deleted' if column.config.meta.get('optional_in_tombstone') }}
            ) as {{ column.name }},
            {% endfor %}
            cast(min(delivered_at) as {{ dbt.type_string() }}) as first_delivered_at,
            max(hash({{ columns | map(attribute='name') | join(', ') }})) > 0 as decoded
        from {{ rows }}
    {% endset %}
    {% set counts = try_or_compiler_error(unreadable, run_query, scan).rows[0] %}
    {% for column in columns if counts[column.name] %}
        {% do faults.append("has a NULL " ~ column.name ~ " in " ~ counts[column.name] ~ " row(s)") %}
    {% endfor %}
    {% if faults %}
        {% do exceptions.raise_compiler_error(refusal ~ faults | join(' and ') ~ advice) %}
    {% endif %}
    {{ return(counts['first_delivered_at']) }}
{% endmacro %}

{# An engine's name for a type, as sources.yml writes it. #}
{% macro duckdb__declared_type(name) %}
    {{ return(name | lower) }}
{% endmacro %}
