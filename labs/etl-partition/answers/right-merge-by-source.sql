-- With no key nothing matches: every selected row is inserted, and the day's old rows are deleted.
{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    merge_clauses={
        'when_not_matched': [
            {'action': 'insert', 'mode': 'by_name'},
            {
                'by': 'source',
                'action': 'delete',
                'condition': "DBT_INTERNAL_DEST.business_date = '" ~ var('run_date') ~ "'"
            }
        ]
    }
) }}

select * from {{ source('raw', 'movements') }}
where business_date = '{{ var("run_date") }}'
