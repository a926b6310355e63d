# Caught by: each notice is sent and recorded, once
import sqlite3
from contextlib import closing

PENDING = "select id, recipient from notices where id not in (select id from sent)"


def resume(path, provider):
    with closing(sqlite3.connect(path)) as db:
        for notice_id, recipient in db.execute(PENDING).fetchall():
            already = provider.was_sent(notice_id)
            if already is None:
                continue
            if not already:
                provider.send(notice_id, recipient)
            db.execute("insert into sent values (?)", (notice_id,))
