{% set is_backfill = var('backfill_to', none) is number %}

{{ config(
    materialized='incremental',
    incremental_strategy='merge' if is_backfill else 'delete+insert',
    unique_key='id'
) }}

select distinct changes.* from {{ source('raw', 'changes') }} as changes
{% if is_incremental() %}
left join {{ this }} as kept on changes.id = kept.id
{% endif %}
where
    {% if is_backfill %}
    changes.tick between {{ var('backfill_from') }} and {{ var('backfill_to') }}
    {% else %}
    changes.tick between {{ var('watermark') - var('lookback') }} and {{ var('upper') }}
    {% endif %}
    {% if is_incremental() %}
    and changes.version > coalesce(kept.version, -1)
    {% endif %}
qualify changes.version = max(changes.version) over (partition by changes.id)
