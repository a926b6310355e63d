"""The restart plan after a restore: what is published, what may run, and what is held."""
