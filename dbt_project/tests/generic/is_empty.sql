{# For a model whose every row is a finding. #}
{% test is_empty(model) %}
    select * from {{ model }}
{% endtest %}
