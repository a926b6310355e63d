"""The one error that is shown to users as it stands."""


class BadInput(Exception):
    """Wrong usage or bad input (exit 2). The message names the cause and what to do next."""
