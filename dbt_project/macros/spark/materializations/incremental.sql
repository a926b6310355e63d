{# dbt-spark accepts no custom strategy. Its own strategies are handed back to it. #}
{% materialization incremental, adapter='spark' %}
    {% set strategy = config.get('incremental_strategy') %}
    {% if strategy not in ['version_merge', 'partition_overwrite'] %}
        {{ return(dbt.materialization_incremental_spark()) }}
    {% endif %}
    {% set table = this.incorporate(type='table') %}
    {% do run_pre_hooks() %}

    {% if is_incremental() %}
        {% set batch = make_temp_relation(table) %}
        {% do run_query(create_temporary_view(batch, sql)) %}
        {% set held, offered = typed_columns(table), typed_columns(batch) %}
        {% if held | sort != offered | sort %}
            {% do exceptions.raise_compiler_error(
                "The columns of " ~ table ~ " have changed from (" ~ held | join(', ') ~ ") to ("
                ~ offered | join(', ') ~ "). Run it with --full-refresh."
            ) %}
        {% endif %}
        {% set switches = straggler['get_incremental_' ~ strategy ~ '_sql']({
            'target_relation': table,
            'temp_relation': batch,
            'dest_columns': adapter.get_columns_in_relation(table),
        }) %}
        {# The ledger goes last. Until it moves, a rerun does the same work again. #}
        {% do run_statements(switches + stage_hooks(post_hooks)) %}
    {% else %}
        {#
            A rebuild may rewind the table, so neither it nor the ledger can safely go first. The
            table is absent until the ledger is written, and a rerun that finds none rebuilds it.
        #}
        {% set folder = stage_table(table, sql) %}
        {% set switches = stage_hooks(post_hooks) %}
        {% do drop_relation_if_exists(load_relation(table)) %}
        {% do run_statements(switches + [adopt_folder(table, folder)]) %}
    {% endif %}

    {{ return(finish_table(table)) }}
{% endmaterialization %}
