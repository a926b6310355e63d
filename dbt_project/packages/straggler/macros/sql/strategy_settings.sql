{#
    dbt skips an incremental strategy on the first build, so each of ours comes with a macro that
    ends the model's query and stores its settings. No settings means that it was left out.
#}
{% macro strategy_settings(strategy) %}
    {% set settings = (config.get('meta') or {}).get(strategy) %}
    {% if not settings %}
        {% do exceptions.raise_compiler_error(
            "The strategy '" ~ strategy ~ "' is not set through config(). End the model with "
            ~ "straggler." ~ strategy ~ "(...), then run it once with --full-refresh."
        ) %}
    {% endif %}
    {{ return(settings) }}
{% endmacro %}
