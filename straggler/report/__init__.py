"""Renders a result for people or for programs."""
