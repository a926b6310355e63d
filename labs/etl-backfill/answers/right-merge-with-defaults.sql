{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='id',
    merge_update_condition='DBT_INTERNAL_SOURCE.version > DBT_INTERNAL_DEST.version'
) }}

{% set first = var('backfill_from', var('watermark') - var('lookback')) %}
{% set last = var('backfill_to', var('upper')) %}
{{ log('reading ' ~ first ~ '..' ~ last, info=true) }}

select distinct on (id) * from {{ source('raw', 'changes') }}
where tick between {{ first }} and {{ last }}
order by id, version desc
