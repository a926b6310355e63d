{#
    The condition for the rows that this run merges. A first build or a full refresh has no lower
    bound, whatever the frozen window says. A row with no change stamp is never left out.
#}
{% macro in_window(window, changed_at, arrival) -%}
    {%- set dawn = straggler.dawn() -%}
    {%- if is_incremental() -%}
    {{ arrival }} <= (select least(as_of, watermark) from {{ window }})
    and {{ arrival }} >= (
        select least(coalesce(window_start, {{ dawn }}), coalesce(unchecked_from, {{ dawn }}))
        from {{ window }}
    )
    and coalesce({{ changed_at }} >= (select window_start from {{ window }}), true)
    {%- else -%}
    {{ arrival }} <= (select watermark from {{ window }})
    {%- endif -%}
{%- endmacro %}
