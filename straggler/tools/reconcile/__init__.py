"""Compares two tables key by key."""
