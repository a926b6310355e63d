-- Caught by: within a delivery the highest version wins, delete or not
{{ config(materialized='incremental', unique_key='id') }}

with latest as (
    select
        id,
        max(version) as version,
        arg_max(amount, version) as amount,
        arg_max(is_deleted, version) as is_deleted
    from {{ source('raw', 'delivery') }}
    group by id
)

select id, version, amount, is_deleted from latest
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
{% endif %}
