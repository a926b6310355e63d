"""Notices when a file has been saved."""

from pathlib import Path

from straggler.course.answer import MAX_BYTES

GONE_AFTER = 40
"""Looks. Some editors take the file away for a moment as they save."""
Look = tuple[int, int, int] | None


class Saves:
    """Looks at the one file by name, so a save by renaming counts, and no file events are needed.

    Those get lost on WSL's mounted drives, network shares and containers' volumes.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._reported = self._seen = self._look()
        self._unchanged_for = 0

    def poll(self) -> bool:
        """True once for each save, when two looks in a row agree: it may take several writes."""
        before, self._seen = self._seen, self._look()
        self._unchanged_for = self._unchanged_for + 1 if self._seen == before else 0
        if self._seen == self._reported or self._unchanged_for < (1 if self._seen else GONE_AFTER):
            return False
        self._reported = self._seen
        return True

    def _look(self) -> Look:
        try:
            status = self._path.stat()
            # Some file systems keep times to the second or two, so the content counts as well.
            with self._path.open("rb") as file:
                return status.st_mtime_ns, status.st_size, hash(file.read(MAX_BYTES))
        except OSError:
            return None
