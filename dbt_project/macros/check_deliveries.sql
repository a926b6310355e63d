{#
    A pre-hook: reads each new or changed delivery file to its end, refuses a bad one by name, and
    notes the good ones so that they are not read again. Left to itself, DuckDB would cast a
    changed type silently, and does not always say which file it could not read.
#}
{% macro check_deliveries(files, ledger) %}
    {% if execute and source_location('bank', 'movements') %}
        {{ return(adapter.dispatch('check_deliveries', 'straggler')(files, ledger)) }}
    {% endif %}
{% endmacro %}

{% macro duckdb__check_deliveries(files, ledger) %}
    {% set pattern = source_pattern('bank', 'movements') %}
    {% set listing %}
        select
            found.filename,
            parse_filename(found.filename),
            found.size,
            epoch_us(found.last_modified),
            known.file_name is null as is_new
        from read_blob('{{ dbt.escape_single_quotes(pattern) }}') as found
        left join {{ files }} as known
            on known.file_name = parse_filename(found.filename)
            and known.size_bytes = found.size
            and known.modified_at = make_timestamp(epoch_us(found.last_modified))
        order by found.filename
    {% endset %}
    {% set found = run_query(listing) %}
    {% if not found.rows %}
        {% do exceptions.raise_compiler_error(
            "No delivery matches " ~ pattern ~ ". Put the files there, or set the var data_dir."
        ) %}
    {% endif %}

    {% for path, name, size, modified, is_new in found.rows if is_new %}
        {% set first_delivered_at = check_delivery(path) %}
        delete from {{ files }} where file_name = '{{ dbt.escape_single_quotes(name) }}';
        insert into {{ files }}
        select
            '{{ dbt.escape_single_quotes(name) }}',
            {{ size }},
            make_timestamp({{ modified }}),
            {{ "timestamp '" ~ first_delivered_at ~ "'" if first_delivered_at else 'null' }},
            coalesce(max(run_number), 0)
        from {{ ledger }};
    {% endfor %}
{% endmacro %}
