{#
    The query behind `dbt source freshness`. dbt's own would look for the files from the working
    directory, and knows only the real clock. This one reads them as the models do, at `as_of` if
    that is given. A row stamped later does not count, so it cannot hide a feed that has stopped.
#}
{% macro collect_freshness(source, loaded_at_field, filter) %}
    {% set declared = graph.sources.values()
        | selectattr('schema', 'eq', source.schema)
        | selectattr('identifier', 'eq', source.identifier)
        | first %}
    {% set real_time = "timestamp '" ~ run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f') ~ "'" %}
    {% set clock = "coalesce(" ~ straggler.window_vars().as_of ~ ", " ~ real_time ~ ")" %}
    {% call statement('collect_freshness', fetch_result=true, auto_begin=false) %}
        select max({{ loaded_at_field }}) as max_loaded_at, {{ clock }} as snapshotted_at
        from {{ straggler.source(declared.source_name, declared.name) }}
        where {{ loaded_at_field }} <= {{ clock }} and ({{ filter or 'true' }})
    {% endcall %}
    {{ return(load_result('collect_freshness')) }}
{% endmacro %}
