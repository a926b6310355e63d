"""The labs of the course, in order."""

from difflib import get_close_matches
from pathlib import Path

from straggler.core.bundled import bundled
from straggler.core.errors import BadInput
from straggler.course.lab import Lab


class Catalog:
    def __init__(self, course: Path | None = None, added: Path | None = None) -> None:
        """`added` is a teacher's folder of labs, which come beside the course's."""
        self._folders = _labs_in(course or bundled("labs"))
        own = _labs_in(added.resolve()) if added else {}
        for misnamed in added.glob("*/lab.yaml") if added else ():
            raise BadInput(f"Rename {misnamed} to lab.yml.")
        if added and not own:
            raise BadInput(f"{added} holds no lab. Name the folder that has ID/lab.yml in it.")
        for name, folder in own.items():
            if self._folders.setdefault(name, folder) != folder:
                raise BadInput(f"There is a bundled lab `{name}` already. Rename {folder}.")
        self._added = own.keys()

    def added(self) -> list[Lab]:
        return [lab for lab in self.all() if lab.id in self._added]

    def ids(self) -> list[str]:
        return sorted(self._folders)

    def all(self) -> list[Lab]:
        labs = map(Lab.load, self._folders.values())
        return sorted(labs, key=lambda lab: (lab.spec.order, lab.id))

    def find(self, wanted: str) -> Lab:
        if wanted in self._folders:
            return Lab.load(self._folders[wanted])
        # People paste a file's name, or type an id with other case and separators.
        cleaned = Path(wanted.strip()).stem.lower().replace("_", "-").replace(" ", "-")
        ids = self.ids()
        containing = [each for each in ids if cleaned and cleaned in each]
        nearest = list(dict.fromkeys([*get_close_matches(cleaned, ids, 3, 0.5), *containing]))
        nearest = nearest[:4] or get_close_matches(cleaned, ids, 3, 0)
        raise BadInput(
            f"There is no lab `{wanted[:80]}`. The nearest ids: {', '.join(nearest)}.",
            see="list",
        )


def _labs_in(folder: Path) -> dict[str, Path]:
    return {path.parent.name: path.parent for path in folder.glob("*/lab.yml")}
