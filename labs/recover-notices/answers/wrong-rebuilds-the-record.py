# Caught by: a record stays when the provider can no longer tell
import sqlite3
from contextlib import closing

PENDING = "select id, recipient from notices"


def resume(path, provider):
    with closing(sqlite3.connect(path)) as db:
        db.execute("delete from sent")
        for notice_id, recipient in db.execute(PENDING).fetchall():
            already = provider.was_sent(notice_id)
            if already is None:
                continue
            if not already:
                provider.send(notice_id, recipient)
            db.execute("insert into sent values (?)", (notice_id,))
            db.commit()
