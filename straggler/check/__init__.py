"""Searches the histories that a project's inputs can produce for one that breaks a model."""
