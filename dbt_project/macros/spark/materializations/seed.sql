{# In a session, dbt-spark's own loads a NULL as the text 'None', and numbers through a float. #}
{% materialization seed, adapter='spark' %}
    {% set csv = load_agate_table() %}
    {% set column_types = config.get('column_types') or {} %}
    {% set query %}
        select
            {% for name in csv.column_names %}
            {% set type = column_types.get(name) or adapter.convert_type(csv, loop.index0) %}
            {% set type = 'string' if type in ['varchar', 'text'] else type %}
            {% set text = 'cast(col' ~ loop.index ~ ' as string)' %}
            {# dbt-spark turns ANSI mode off, where a plain cast makes a bad value NULL. #}
            case when {{ text }} is not null then coalesce(
                try_cast({{ text }} as {{ type }}),
                {{ straggler.fail(text ~ ' || ' ~ spark_string(
                    ' is no ' ~ type ~ '. Correct ' ~ name ~ ' in ' ~ model.original_file_path
                )) }}
            ) end as {{ adapter.quote(name) }}{{ ',' if not loop.last }}
            {% endfor %}
        from values
            {% for row in csv.rows or [[none] * csv.column_names | length] %}
            ({% for value in row -%}
                {{ 'null' if value is none else spark_string(value) }}{{ ', ' if not loop.last }}
            {%- endfor %}){{ ',' if not loop.last }}
            {% endfor %}
        limit {{ csv.rows | length }}
    {% endset %}
    {% do store_result('agate_table', response='OK', agate_table=csv) %}
    {{ return(replace_table(query)) }}
{% endmaterialization %}
