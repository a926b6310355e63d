{{ config(materialized='view') }}
WITH KNOWN AS (
    SELECT M.* FROM {{ source('raw', 'movements') }} M
    JOIN {{ source('raw', 'sign_off') }} S ON NOT M.CHANGED_AT > S.CUT_OFF
), STACKED AS (
    SELECT PORTFOLIO, AMOUNT AS A, 0 AS P FROM {{ source('raw', 'approved') }}
    UNION ALL
    SELECT PORTFOLIO, 0, AMOUNT FROM KNOWN K
    WHERE NOT EXISTS (SELECT 1 FROM KNOWN N WHERE N.ID = K.ID AND N.VERSION > K.VERSION)
)
SELECT
    IF(BOOL_OR(P IS NULL), 'unknown', IF(SUM(A) = SUM(P), 'agrees', 'differs')) AS VERDICT,
    IF(BOOL_OR(P IS NULL), NULL, SUM(P)) AS PUBLISHED,
    SUM(A) AS APPROVED,
    PORTFOLIO
FROM STACKED
GROUP BY PORTFOLIO
