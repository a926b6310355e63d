# Caught by: a notice is known by its exact id, not by its recipient
import sqlite3
from contextlib import closing

PENDING = "select id, recipient from notices where id not in (select id from sent) group by 2"


def resume(path, provider):
    with closing(sqlite3.connect(path)) as db:
        for notice_id, recipient in db.execute(PENDING).fetchall():
            already = provider.was_sent(notice_id)
            if already is None:
                continue
            if not already:
                provider.send(notice_id, recipient)
            db.execute("insert into sent values (?)", (notice_id,))
            db.commit()
