{% set window = 'tick between ' ~ (var('watermark') - var('lookback')) ~ ' and ' ~ var('upper') %}

{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='id',
    merge_update_condition='DBT_INTERNAL_SOURCE.version > DBT_INTERNAL_DEST.version'
        ~ ' and DBT_INTERNAL_SOURCE.' ~ window
) }}

select * from {{ source('raw', 'changes') }}
where {{ window }}
qualify row_number() over (partition by id order by version desc) = 1
