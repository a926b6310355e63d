{#
    A pre-hook of daily_positions. A merge logs the days that it touches, but a rebuild of either
    table does not, so after one every day is dirty, including those that only the positions hold.
#}
{% macro mark_rebuilt_days(dirty_days, movements, ledger) %}
{% set days -%}
{% if is_incremental() -%}
select business_date
from (
    select business_date from {{ movements }}
    union all
    select business_date from {{ this }}
) as days
where exists (
    select 1 from {{ ledger }}
    where mode = 'full'
        and run_number > (
            select coalesce(max(run_number), 0) from {{ ledger }} where event = 'published'
        )
)
{%- else -%}
select business_date from {{ movements }}
{%- endif %}
except
select business_date from {{ dirty_days }}
{%- endset -%}
{{ straggler.insert_rows(dirty_days, days) }}
{% endmacro %}
