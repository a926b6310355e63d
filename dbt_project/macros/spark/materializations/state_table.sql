{% materialization state_table, adapter='spark' %}
    {% if load_relation(this) is none %}
        {{ return(replace_table(sql)) }}
    {% endif %}
    {% do store_raw_result('main', message='KEPT', code='KEPT', rows_affected=0) %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}
