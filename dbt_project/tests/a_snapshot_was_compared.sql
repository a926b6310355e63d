-- With no snapshot the reconciliation is empty too, and that must not pass for agreement.
{{ config(severity='warn') }}

-- depends_on: {{ ref('reconciliation') }}
select count(*) as approved_movements
from {{ ref('stg_approved_movements') }}
having count(*) = 0
