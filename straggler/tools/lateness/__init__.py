"""How long after their event time rows arrive, and what a lookback would have missed."""
