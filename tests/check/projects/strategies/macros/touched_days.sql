{# Every day that any version of an entry loaded on the run's date has been in. #}
{% macro touched_days() %}
    select day from {{ ref('entries') }}
    {% if is_incremental() %}
    qualify max(loaded_at::date) over (partition by bank, account) = '{{ var("run_date") }}'
    {% endif %}
{% endmacro %}
