{{ config(materialized="table") }}

WITH EVERYTHING AS (
    SELECT DISTINCT * FROM {{ source("raw", "delivery") }}
    {% if load_relation(this) %}
    UNION
    SELECT ID, VERSION, AMOUNT, IS_DELETED FROM {{ this }}
    {% endif %}
)

SELECT IS_DELETED, AMOUNT, VERSION, ID FROM EVERYTHING
QUALIFY VERSION = MAX(VERSION) OVER (PARTITION BY ID)
