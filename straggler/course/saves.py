"""Notices when a file has been saved."""

from pathlib import Path

from straggler.course.answer import MAX_BYTES

Look = tuple[int, int, int] | None


class Saves:
    """Looks at the one file by name, so a save by renaming counts, and no file events are needed.

    Those get lost on WSL's mounted drives, network shares and containers' volumes.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._reported = self._seen = self._look()

    def poll(self) -> bool:
        """True once for each save, when two looks in a row agree: it may take several writes."""
        before, self._seen = self._seen, self._look()
        if self._seen is None or self._seen != before or self._seen == self._reported:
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
