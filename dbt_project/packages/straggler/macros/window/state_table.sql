{#
    A table that other models' hooks write. Its query gives only the columns: it is created once
    and then left alone, by --full-refresh too, so that selecting it can never lose state.
#}
{% materialization state_table, default %}
    {% set relation = this.incorporate(type='table') %}
    {% if load_cached_relation(this) is none %}
        {% call statement('main') %}
            {{ get_create_table_as_sql(false, relation, sql) }}
        {% endcall %}
        {% do adapter.commit() %}
    {% else %}
        {% do store_raw_result('main', message='KEPT', code='KEPT', rows_affected=0) %}
    {% endif %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
