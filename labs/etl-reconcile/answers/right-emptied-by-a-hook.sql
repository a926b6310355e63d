{{ config(
    materialized='incremental',
    pre_hook='{% if is_incremental() %} delete from {{ this }} {% endif %}'
) }}

select
    id,
    case
        when count(p.id) = 0 then 'missing'
        when count(a.id) = 0 then 'unexpected'
        when count(*) > 1 then 'duplicated'
        when bool_or(a.portfolio is distinct from p.portfolio) then 'mismatched'
        when bool_or(a.amount is distinct from p.amount) then 'mismatched'
    end as problem
from {{ source('raw', 'approved') }} as a
full join {{ source('raw', 'published') }} as p using (id)
group by id
having problem is not null
