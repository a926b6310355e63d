{{ config(
    materialized='incremental',
    incremental_strategy='append',
    post_hook="
        delete from {{ this }} where rowid in (
            select rowid from {{ this }}
            qualify row_number() over (partition by id order by version desc, rowid) > 1
        )
    "
) }}

select * from {{ source('raw', 'changes') }}
where tick + {{ var('lookback') }} >= {{ var('watermark') }} and tick <= {{ var('upper') }}
