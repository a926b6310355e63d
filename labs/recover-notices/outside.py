"""The provider. It sends whatever it is given, as often as it is given it."""

from sqlite3 import Connection


def send(database: Connection, notice_id: str, recipient: str) -> None:
    _require_text(notice_id, recipient)
    database.execute("insert into received values (?, ?)", (notice_id, recipient))


def was_sent(database: Connection, notice_id: str) -> bool | None:
    _require_text(notice_id)
    if database.execute("select 1 from cannot_tell where id = ?", (notice_id,)).fetchall():
        return None
    return bool(database.execute("select 1 from received where id = ?", (notice_id,)).fetchall())


def _require_text(*values: object) -> None:
    for value in values:
        if not isinstance(value, str):
            raise TypeError(f"The provider takes strings, not the {type(value).__name__} {value!r}")
