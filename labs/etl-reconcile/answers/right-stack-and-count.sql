{{ config(materialized='table') }}

with stacked as (
    {% for side in ['approved', 'published'] %}
    select '{{ side }}' as side, * from {{ source('raw', side) }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

counted as (
    select
        id,
        count(*) filter (side = 'approved') as approvals,
        count(*) filter (side = 'published') as publications,
        count(distinct to_json({'portfolio': portfolio, 'amount': amount::varchar})) as variants
    from stacked
    group by id
)

select
    id,
    case
        when approvals = 0 then 'unexpected'
        when publications = 0 then 'missing'
        when publications = 1 then 'mismatched'
        else 'duplicated'
    end as problem
from counted
where not (approvals = 1 and publications = 1 and variants = 1)
