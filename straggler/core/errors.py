"""The errors that are shown to users."""

import os

BAD_INPUT_EXIT = 2
UNCHECKED_EXIT = 3
DEBUG_VARIABLE = "STRAGGLER_DEBUG"


class BadInput(Exception):
    """Wrong usage or bad input (exit 2). The message names the cause and what to do next."""

    def __init__(self, message: str, see: str = "") -> None:
        """`see` is a command that would help, without the program's name."""
        super().__init__(message)
        self.see = see


class OwnFault(Exception):
    """A fault in Straggler or in its installation. It makes a verdict `unchecked`."""

    def __init__(self, summary: str, detail: str = "") -> None:
        super().__init__(summary)
        self.detail = detail

    def explained(self) -> str:
        advice = f"Set {DEBUG_VARIABLE}=1 to see the details, and please report it."
        detail = self.detail if os.environ.get(DEBUG_VARIABLE) else advice
        return (
            f"This is a fault in Straggler or its installation, not in your work: {self}\n{detail}"
        )
