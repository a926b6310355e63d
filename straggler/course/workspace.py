"""The learner's files. Nothing here replaces one without keeping a copy."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from straggler.core.errors import BadInput
from straggler.core.files import write_whole
from straggler.course.lab import Lab

FOLDER = "exercises"


@dataclass(frozen=True)
class Workspace:
    exercises: Path

    @classmethod
    def at(cls, folder: Path) -> "Workspace":
        return cls(folder if folder.name == FOLDER else folder / FOLDER)

    def answer(self, lab: Lab) -> Path:
        return self.exercises / f"{lab.id}{lab.suffix}"

    def is_edited(self, lab: Lab) -> bool:
        path = self.answer(lab)
        return path.is_file() and path.read_bytes().splitlines() != _starter(lab).splitlines()

    def add_starters(self, labs: Iterable[Lab]) -> list[Path]:
        """Write a starter wherever there is no file, and return those paths."""
        absent = [lab for lab in labs if not os.path.lexists(self.answer(lab))]
        for lab in absent:
            self._write(self.answer(lab), _starter(lab))
        return [self.answer(lab) for lab in absent]

    def reset(self, lab: Lab) -> Path | None:
        """Put the starter back. Returns the backup, if there was an edit to keep."""
        backup = None
        if self.is_edited(lab):
            stamp = datetime.now().strftime("%Y%m%d-%H%M%S")
            names = (f"{lab.id}.{stamp}{f'-{n}' if n > 1 else ''}{lab.suffix}" for n in count(1))
            paths = (self.exercises / "backups" / name for name in names)
            backup = next(path for path in paths if not path.exists())
            self._write(backup, self.answer(lab).read_bytes())
        self._write(self.answer(lab), _starter(lab))
        return backup

    def _write(self, path: Path, content: bytes) -> None:
        try:
            write_whole(path, content)
        except OSError as error:
            raise BadInput(
                f"Cannot write {path}: {error.strerror}. Work in a folder that you can write to."
            ) from None


def _starter(lab: Lab) -> bytes:
    return lab.starter.read_bytes()
