with batch as (
    select * from {{ ref('entries') }}
    {% if is_incremental() %}
    where loaded_at >= (select coalesce(max(loaded_at), '1900-01-01') from {{ this }})
    {% endif %}
)

{{ straggler.version_merge(
    'batch', key=['bank', 'account'], version='version', load_columns=['loaded_at']
) }}
