{% set day = "'" ~ var('run_date') ~ "'" %}

{{ config(
    materialized='incremental',
    pre_hook='{% if is_incremental() %} delete from {{ this }} where business_date = '
        ~ day ~ ' {% endif %}'
) }}

{{ log('replacing ' ~ day, info=true) }}

select * from {{ source('raw', 'movements') }}
where business_date = {{ day }}
