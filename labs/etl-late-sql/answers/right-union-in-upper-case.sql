{{ config(materialized="incremental", incremental_strategy="delete+insert", unique_key=["ID"]) }}

WITH CANDIDATES AS (
    SELECT ID, VERSION, TICK, AMOUNT FROM {{ source("raw", "changes") }}
    WHERE TICK BETWEEN {{ var("watermark") - var("lookback") }} AND {{ var("upper") }}
    {% if is_incremental() %}
    UNION
    SELECT ID, VERSION, TICK, AMOUNT FROM {{ this }}
    {% endif %}
)

SELECT
    ARG_MAX_NULL(AMOUNT, VERSION) AS "AMOUNT",
    ARG_MAX(TICK, VERSION) AS "TICK",
    MAX(VERSION)::BIGINT AS "VERSION",
    ID AS "ID"
FROM CANDIDATES
GROUP BY ID
