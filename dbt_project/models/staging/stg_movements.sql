-- One row for each row delivered, repeats and old versions included.
-- Ephemeral, because a view would store the files' path and break when the folder moves.
{{ config(materialized='ephemeral') }}

select
    movement_id,
    version,
    business_date,
    portfolio,
    amount,
    is_deleted,
    changed_at,
    delivered_at
from {{ source('bank', 'movements') }}
