"""Generating cases, shrinking failures and keeping to a budget."""
