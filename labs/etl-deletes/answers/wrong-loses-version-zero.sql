-- Caught by: an empty first build can be filled later, from version 0
{{ config(materialized='incremental', unique_key='id') }}

with latest as (
    select * from {{ source('raw', 'delivery') }}
    qualify row_number() over (partition by id order by version desc) = 1
)

select id, version, amount, is_deleted from latest
{% if is_incremental() %}
where version > coalesce((select kept.version from {{ this }} as kept where kept.id = latest.id), 0)
{% endif %}
