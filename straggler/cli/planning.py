"""The `plan` command."""

import json
import sys
from pathlib import Path

from straggler.core.errors import BAD_INPUT_EXIT, BadInput
from straggler.tools.planner import plan as planner
from straggler.tools.planner.request import MAX_BYTES, read_request


def plan(file: Path | None) -> int:
    try:
        request = read_request(_read(file))
    except BadInput as error:
        print(json.dumps({"error": str(error)}), file=sys.stderr)
        return BAD_INPUT_EXIT
    print(json.dumps(planner.plan(request), sort_keys=True))
    return 0


def _read(file: Path | None) -> bytes:
    """One byte past the limit is enough to refuse the input."""
    if file is None or str(file) == "-":
        if sys.stdin.isatty():
            raise BadInput("There is no input. Name a JSON file, or pipe one in.")
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    try:
        with file.open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None
