-- Caught by: a live row is replaced only by a higher version
{{ config(materialized='incremental', unique_key='id') }}

with latest as (
    select * from {{ source('raw', 'delivery') }}
    qualify row_number() over (partition by id order by version desc) = 1
)

select id, version, amount, is_deleted from latest
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and (
        kept.version >= latest.version
        or (kept.amount = latest.amount and kept.is_deleted = latest.is_deleted)
    )
)
{% endif %}
