{% macro get_incremental_version_merge_sql(arg_dict) %}
    {{ return(adapter.dispatch('merge_versions', 'straggler')(
        arg_dict['target_relation'],
        arg_dict['temp_relation'],
        arg_dict['dest_columns'],
        straggler.strategy_settings('version_merge'),
    )) }}
{% endmacro %}

{#
    History is searched by key once, reading only the key and the version. Every later step goes
    by rowid, which is stable within the model's transaction, and rows that did not change are
    not written again.
#}
{% macro duckdb__merge_versions(target, batch, columns, settings) %}
    {%- set key, version = settings['key'], settings['version'] -%}
    {%- set load_columns, partition_log = settings['load_columns'], settings['partition_log'] -%}
    {%- set not_content = (key + [version] + load_columns) | map('trim', '"') | map('lower') | list -%}
    {%- set content = [] -%}
    {%- for column in columns if column.name | lower not in not_content -%}
        {%- do content.append(adapter.quote(column.name)) -%}
    {%- endfor -%}
    {%- if 'rowid' in columns | map(attribute='name') | map('lower') -%}
        {%- do exceptions.raise_compiler_error(
            "Rename the column rowid: it hides DuckDB's own, which version_merge deletes by."
        ) -%}
    {%- endif -%}
    {%- set column_list = get_quoted_csv(columns | map(attribute='name')) %}

    create or replace temporary table straggler_matches as
    select
        held.rowid as held_row,
        batch.rowid as batch_row,
        batch.{{ version }} > held.{{ version }} as is_newer,
        batch.{{ version }} = held.{{ version }} as is_repeat
    from {{ target }} as held
    inner join {{ batch }} as batch on {{ straggler.same_values(key, 'held', 'batch') }};

    create or replace temporary table straggler_replaced as
    select held_row, batch_row from straggler_matches where is_newer
    union all
    select held_row, batch_row
    from (select * from straggler_matches where is_repeat) as repeats
    inner join {{ batch }} as batch on batch.rowid = repeats.batch_row
    inner join {{ target }} as held on held.rowid = repeats.held_row
    where case
        when not {{ straggler.same_values(content, 'held', 'batch') }}
            then {{ straggler.version_conflict(key, version, 'batch') }}
        {#- As within a batch, so that the order of arrival changes nothing. #}
        {%- for column in load_columns %}
        when batch.{{ column }} is distinct from held.{{ column }}
            then coalesce(batch.{{ column }} < held.{{ column }}, held.{{ column }} is null)
        {%- endfor %}
        else false
    end;

    create or replace temporary table straggler_incoming as
    select * from {{ batch }}
    where rowid not in (select batch_row from straggler_matches)
    union all
    select * from {{ batch }}
    where rowid in (select batch_row from straggler_replaced);

    {% if partition_log -%}
    {%- set log_table = render(partition_log['table']) -%}
    {%- set logged = straggler.as_list(partition_log['columns']) | join(', ') -%}
    insert into {{ log_table }} ({{ logged }})
    select {{ logged }} from straggler_incoming
    union
    select {{ logged }} from {{ target }} where rowid in (select held_row from straggler_replaced)
    except
    select {{ logged }} from {{ log_table }};
    {%- endif %}

    delete from {{ target }} where rowid in (select held_row from straggler_replaced);

    insert into {{ target }} ({{ column_list }})
    select {{ column_list }} from straggler_incoming
{% endmacro %}
