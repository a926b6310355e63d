import sys
from collections import defaultdict
from dataclasses import dataclass


class BadWindow(ValueError):
    """Callers that catch ValueError catch this too."""


@dataclass
class Window:
    lower: int
    upper: int


def inspect_example(changes, mark, back, top):
    print("called with", len(changes), "rows")
    if min(back, top - mark) < 0:
        raise BadWindow(mark, back, top)
    window = Window(mark - back, top)
    seen = defaultdict(set)
    for change in changes:
        if not (change["tick"] < window.lower or change["tick"] > window.upper):
            seen[change["id"]].add(change["version"])
    print(window, file=sys.stderr)
    return {
        "window": [window.lower, window.upper],
        "ids": sorted(seen),
        "versions": [max(seen[key]) for key in sorted(seen)],
    }


if __name__ == "__main__":
    print(inspect_example([{"id": "a", "version": 1, "tick": 9}], 10, 2, 12))
