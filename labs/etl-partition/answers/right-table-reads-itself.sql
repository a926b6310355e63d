{{ config(materialized="table") }}

SELECT AMOUNT, PORTFOLIO, BUSINESS_DATE, MOVEMENT_ID
FROM {{ source("raw", "movements") }}
WHERE STRFTIME(BUSINESS_DATE, '%Y-%m-%d') = '{{ var("run_date") }}'
{% if load_relation(this) %}
UNION ALL
SELECT AMOUNT, PORTFOLIO, BUSINESS_DATE, MOVEMENT_ID
FROM {{ this }}
WHERE BUSINESS_DATE <> CAST('{{ var("run_date") }}' AS DATE)
{% endif %}
