-- Caught by: a delete leaves a tombstone
{{ config(materialized='incremental', unique_key='id') }}

with latest as (
    select * from {{ source('raw', 'delivery') }}
    where not is_deleted
    qualify row_number() over (partition by id order by version desc) = 1
)

select id, version, amount, is_deleted from latest
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
{% endif %}
