-- Task: merge deliveries that hold deletes, so that an id stays deleted until
-- a higher version restores it. Here an old version can bring it back.
--
-- Read:  python verify.py lesson etl-deletes
-- Grade: python verify.py --practice etl-deletes
{{ config(
    materialized='incremental',
    unique_key='id',
    post_hook='delete from {{ this }} where is_deleted'
) }}

with latest as (
    select * from {{ source('raw', 'delivery') }}
    qualify row_number() over (partition by id order by is_deleted desc, version desc) = 1
)

select id, version, amount, is_deleted from latest
{% if is_incremental() %}
where is_deleted or not exists (
    select 1 from {{ this }} as kept
    where kept.id = latest.id and kept.version >= latest.version
)
{% endif %}
