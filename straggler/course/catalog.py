"""The labs of the course, in order."""

from difflib import get_close_matches
from pathlib import Path

from straggler.core.bundled import bundled
from straggler.core.errors import BadInput
from straggler.course.lab import Lab


class Catalog:
    def __init__(self, folder: Path | None = None) -> None:
        labs = folder or bundled("labs")
        self._folders = {path.parent.name: path.parent for path in labs.glob("*/lab.yml")}

    def all(self) -> list[Lab]:
        labs = map(Lab.load, self._folders.values())
        return sorted(labs, key=lambda lab: (lab.spec.order, lab.id))

    def find(self, wanted: str) -> Lab:
        if wanted in self._folders:
            return Lab.load(self._folders[wanted])
        # People paste a file's name, or type an id with other case and separators.
        cleaned = Path(wanted.strip()).stem.lower().replace("_", "-").replace(" ", "-")
        ids = sorted(self._folders)
        containing = [each for each in ids if cleaned and cleaned in each]
        nearest = list(dict.fromkeys([*get_close_matches(cleaned, ids, 3, 0.5), *containing]))
        nearest = nearest[:4] or get_close_matches(cleaned, ids, 3, 0)
        raise BadInput(
            f"There is no lab `{wanted[:80]}`. The nearest ids: {', '.join(nearest)}.",
            see="list",
        )
