"""Runs the warehouse's daily pipeline: load, dbt build, source freshness and a dashboard."""
