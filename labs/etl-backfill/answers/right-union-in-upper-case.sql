{{ config(materialized="incremental", unique_key="ID") }}

WITH CANDIDATES AS (
    SELECT * FROM {{ source("raw", "changes") }}
    WHERE TICK >= COALESCE({{ var("backfill_from", "NULL") }}, {{ var("watermark") - var("lookback") }})
        AND TICK <= COALESCE({{ var("backfill_to", "NULL") }}, {{ var("upper") }})
    {% if is_incremental() %}
    UNION ALL
    SELECT * FROM {{ this }}
    {% endif %}
)

SELECT * FROM CANDIDATES
QUALIFY ROW_NUMBER() OVER (PARTITION BY ID ORDER BY VERSION DESC) = 1
