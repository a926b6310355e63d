{{ config(
    materialized='incremental',
    post_hook='
        delete from {{ this }} as stale using {{ this }} as newer
        where newer.id = stale.id and newer.version > stale.version
    '
) }}

select distinct * from {{ source('raw', 'delivery') }}
{% if is_incremental() %}
anti join {{ this }} using (id, version)
{% endif %}
