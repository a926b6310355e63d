-- Caught by: an id that is absent from a delivery is left alone
{{ config(materialized='incremental', unique_key='id') }}

with latest as (
    select * from {{ source('raw', 'delivery') }}
    qualify row_number() over (partition by id order by version desc) = 1
)

select id, version, amount, is_deleted from latest
{% if is_incremental() %}
where not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
union all
select id, version, amount, true from {{ this }}
where id not in (select id from latest)
{% endif %}
