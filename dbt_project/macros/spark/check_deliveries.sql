{% macro spark__check_deliveries(files, ledger) %}
    {% set pattern = source_pattern('bank', 'movements') %}
    {% set listing %}
        select found.*, known.file_name is null as is_new
        from (
            select
                path,
                substring_index(path, '/', -1) as file_name,
                length,
                unix_micros(modificationTime) as modified
            from {{ spark__read_files(pattern, 'binaryFile') }}
        ) as found
        left join {{ files }} as known
            on known.file_name = found.file_name
            and known.size_bytes = found.length
            and known.modified_at = cast(timestamp_micros(found.modified) as timestamp)
        order by found.path
    {% endset %}
    {% set matched = matching_files(pattern) %}
    {% set found = run_query(listing) %}
    {% set readable = found.rows | map(attribute=1) | list %}
    {% for name in matched if name not in readable %}
        {% do exceptions.raise_compiler_error(
            "The delivery " ~ name ~ " is empty, or has a name that Spark hides (it starts with _ "
            ~ "or a dot). Nothing was loaded. Replace, rename or remove it, and build again."
        ) %}
    {% endfor %}

    {% set names, entries = [], [] %}
    {% for path, name, size, modified, is_new in found.rows if is_new %}
        {% set first_delivered_at = check_delivery(path) %}
        {% set entry %}
            ({{ spark_string(name) }}, {{ size }}L, {{ modified }}L,
            {{ spark_string(first_delivered_at) if first_delivered_at else 'null' }})
        {% endset %}
        {% do names.append(spark_string(name)) %}
        {% do entries.append(entry) %}
    {% endfor %}

    {% if entries %}
        {% set noted %}
            select * from {{ files }} where file_name not in ({{ names | join(', ') }})
            union all
            select
                file_name,
                size_bytes,
                cast(timestamp_micros(modified) as timestamp),
                cast(first_delivered_at as timestamp),
                (select coalesce(max(run_number), 0) from {{ ledger }})
            from values {{ entries | join(', ') }}
                as checked (file_name, size_bytes, modified, first_delivered_at)
        {% endset %}
        {% set folder = stage_table(files, in_one_file(noted)) %}
        {# If the old window outlived a death here, a merge of it would pass these files as read. #}
        {% do adapter.drop_relation(this.incorporate(type='table')) %}
        {{ return(switch_table(files, folder)) }}
    {% endif %}
    {{ return('') }}
{% endmacro %}

{# Spark's scans pass over empty and hidden files in silence. Only their plan names them. #}
{% macro matching_files(pattern) %}
    {% do run_query('set spark.sql.maxMetadataStringLength = 2000000000') %}
    {% set plan = run_query('explain select path from ' ~ spark__read_files(pattern, 'binaryFile')) %}
    {% do run_query('reset spark.sql.maxMetadataStringLength') %}
    {% set location = modules.re.search(
        'FileIndex\\(\\d+ paths\\)\\[(.*)\\], PartitionFilters', plan.rows[0][0]
    ) %}
    {% if not location %}
        {% do exceptions.raise_compiler_error(
            "No delivery matches " ~ pattern ~ ". Put the files there, or set the var data_dir."
        ) %}
    {% endif %}
    {{ return(modules.re.findall('/([^/]*?)(?:, \\w+:(?=/)|$)', location.group(1))) }}
{% endmacro %}
