"""Drivers perform a case's steps and record what happened. They never judge."""
