{# Fails for each key that is missing, unexpected, duplicated or mismatched against `to`. #}
{% test reconciles(model, to, key, columns) %}
    {{ straggler.differences(to, model, key, columns) }}
{% endtest %}
