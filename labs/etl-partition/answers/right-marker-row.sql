-- Ids are never NULL, so a row without one can stand for the day until the hook removes it.
{{ config(
    materialized='incremental',
    incremental_strategy='delete+insert',
    unique_key='business_date',
    post_hook='delete from {{ this }} where movement_id is null'
) }}

select * from {{ source('raw', 'movements') }}
where business_date = '{{ var("run_date") }}'
union all
select null, date '{{ var("run_date") }}', null, null
