-- One row for each business date whose positions are out of date.
{{ config(materialized='state_table') }}

select cast(null as date) as business_date
where false
