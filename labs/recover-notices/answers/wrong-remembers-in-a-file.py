# Caught by: a history restored to before the send repeats nothing
import sqlite3
from contextlib import closing
from pathlib import Path

PENDING = "select id, recipient from notices where id not in (select id from sent)"


def resume(path, provider):
    with closing(sqlite3.connect(path)) as db:
        for notice_id, recipient in db.execute(PENDING).fetchall():
            marker = Path(f"{path}.{notice_id.encode().hex()}")
            if provider.was_sent(notice_id) is None:
                continue
            if not marker.exists() or not provider.was_sent(notice_id):
                marker.touch()
                provider.send(notice_id, recipient)
            db.execute("insert into sent values (?)", (notice_id,))
            db.commit()
