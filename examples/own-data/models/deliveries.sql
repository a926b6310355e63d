-- One row per location, week and delivery. To use other data, start here.
{{ config(materialized='view') }}

select
    location,
    target_end_date as week,
    observation as admissions,
    as_of as delivered_on
from read_parquet('{{ var("file") | replace("'", "''") }}')
where target = 'wk inc covid hosp'
