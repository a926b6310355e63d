{#
    A var as a UTC timestamp in SQL, or NULL when it is not set. The SQL is built from the digits
    that were matched, never from the user's text. A bare date takes `time_of_day`.
#}
{% macro timestamp_var(name, time_of_day) %}
    {% set value = var(name, none) %}
    {% if value is none %}
        {{ return('cast(null as timestamp)') }}
    {% endif %}

    {% set match = modules.re.fullmatch(
        '(?a)([1-9]\\d{3})-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])'
        ~ '(?:[T ]((?:[01]\\d|2[0-3]):[0-5]\\d)(:[0-5]\\d(?:\\.\\d{1,6})?)?'
        ~ '(?:Z|([+-])([01]\\d):([0-5]\\d))?)?',
        value | string | trim,
    ) %}
    {% set year, month, day, minute, second, sign, hours, minutes =
        match.groups() if match else [none] * 8 %}
    {% set is_leap = year | int % 4 == 0 and (year | int % 100 != 0 or year | int % 400 == 0) %}
    {% set month_lengths = [31, 29 if is_leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31] %}
    {% if not match or day | int > month_lengths[month | int - 1] %}
        {% do exceptions.raise_compiler_error(
            "The var " ~ name ~ " is '" ~ value ~ "', which is not a date or a time. "
            ~ "Write it as 2026-03-09, or as 2026-03-09T18:00:00."
        ) %}
    {% endif %}

    {% set time = minute ~ (second or ':00') if minute else time_of_day %}
    {% set literal = "timestamp '" ~ [year, month, day] | join('-') ~ ' ' ~ time ~ "'" %}
    {% if not sign %}
        {{ return(literal) }}
    {% endif %}
    {% set offset = (hours | int * 60 + minutes | int) * (-1 if sign == '+' else 1) %}
    {{ return('(' ~ dbt.dateadd('minute', offset, literal) ~ ')') }}
{% endmacro %}
