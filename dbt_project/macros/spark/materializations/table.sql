{# dbt-spark's own drops the table first, and if killed leaves a folder that blocks the rerun. #}
{% materialization table, adapter='spark' %}
    {{ return(replace_table(sql)) }}
{% endmaterialization %}

{% macro replace_table(query) %}
    {% set table = this.incorporate(type='table') %}
    {% do run_pre_hooks() %}
    {% set folder = stage_table(table, query) %}
    {% set switches = stage_hooks(post_hooks) %}

    {% set existing = load_relation(table) %}
    {% set staged = read_files(escape_glob(folder)) %}
    {% if existing and existing.is_table and typed_columns(table) == typed_columns(staged) %}
        {% do run_statements([switch_table(table, folder)] + switches) %}
    {% else %}
        {% do drop_relation_if_exists(existing) %}
        {% do run_statements([adopt_folder(table, folder)] + switches) %}
    {% endif %}
    {{ return(finish_table(table)) }}
{% endmacro %}

{% macro finish_table(table) %}
    {% do apply_grants(table, config.get('grants'), should_revoke=true) %}
    {% do store_raw_result('main', message='OK', code='OK', rows_affected=none) %}
    {{ return({'relations': [table]}) }}
{% endmacro %}
