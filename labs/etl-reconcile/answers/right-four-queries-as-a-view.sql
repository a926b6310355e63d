{% set approved = source('raw', 'approved') %}
{% set published = source('raw', 'published') %}

WITH REPEATED AS (
    SELECT ID FROM {{ published }} GROUP BY ID HAVING COUNT(*) > 1
),

DIFFERENT AS (
    SELECT * FROM {{ published }} EXCEPT SELECT * FROM {{ approved }}
)

SELECT 'missing' AS PROBLEM, ID FROM {{ approved }} ANTI JOIN {{ published }} USING (ID)
UNION
SELECT 'unexpected', ID FROM {{ published }} ANTI JOIN {{ approved }} USING (ID)
UNION
SELECT 'duplicated', ID FROM REPEATED SEMI JOIN {{ approved }} USING (ID)
UNION
SELECT 'mismatched', ID FROM DIFFERENT
WHERE ID IN (SELECT ID FROM {{ approved }}) AND ID NOT IN (SELECT ID FROM REPEATED)
