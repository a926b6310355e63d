"""A lab for pipelines that must stay right when data comes late, twice or out of order."""
