{{ config(materialized="table") }}

{% set touched %}
EXISTS (SELECT 1 FROM {{ source("raw", "changes") }} WHERE BUSINESS_DATE IN (OLD_DATE, NEW_DATE))
{% endset %}

SELECT SUM(AMOUNT) AS TOTAL, COUNT(*) AS MOVEMENT_COUNT, BUSINESS_DATE
FROM {{ source("raw", "movements") }}
WHERE {{ touched }}
GROUP BY ALL
{% if load_relation(this) %}
UNION ALL BY NAME
SELECT * FROM {{ this }} WHERE NOT {{ touched }}
{% endif %}
