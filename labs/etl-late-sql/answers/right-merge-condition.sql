{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='id',
    merge_update_condition='DBT_INTERNAL_SOURCE.version > DBT_INTERNAL_DEST.version'
) }}

{% set lower = var('watermark') - var('lookback') %}
{{ log('reading from tick ' ~ lower, info=true) }}

select distinct on (id) *
from {{ source('raw', 'changes') }}
where tick between {{ lower }} and {{ var('upper') }}
order by id, version desc
