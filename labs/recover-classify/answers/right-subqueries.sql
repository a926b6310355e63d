{{ config(materialized='view') }}
WITH EVIDENCE AS (
    SELECT
        I.ID, L.FOUND, L.SEEN_IN, L.SEEN_AT,
        EXISTS (
            SELECT 1 FROM {{ source('raw', 'history') }} H WHERE H.ID = I.ID AND H.STATE = 'success'
        ) AS CLAIMED,
        COALESCE(L.CHECKSUM = I.CHECKSUM, FALSE) AS MATCHES,
        COALESCE(I.STOPPED_AT < L.SEEN_AT, FALSE) AS QUIET
    FROM {{ source('raw', 'intervals') }} I
    LEFT JOIN (
        SELECT DISTINCT ON (ID) * FROM {{ source('raw', 'looks') }} ORDER BY SEEN_AT DESC
    ) L ON L.ID = I.ID
)
SELECT
    * EXCLUDE (MATCHES, QUIET),
    CASE FOUND
        WHEN 'complete' THEN IF(MATCHES, 'confirmed', 'unresolved')
        WHEN 'nothing' THEN IF(QUIET AND NOT CLAIMED, 'absent', 'unresolved')
        ELSE 'unresolved'
    END AS STATUS
FROM EVIDENCE
