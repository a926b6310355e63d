"""Steps, tables, differences and results. Nothing here runs an answer."""
