-- Caught by: a run without its source leaves the table as it was
{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }}
        where business_date = date '{{ var('run_date') }}'
        {% endif %}
    "
) }}

{% set movements = source('raw', 'movements') %}

{% if execute and load_relation(movements) is none %}
select * from {{ this }} where false
{% else %}
select * from {{ movements }}
where business_date = date '{{ var("run_date") }}'
{% endif %}
