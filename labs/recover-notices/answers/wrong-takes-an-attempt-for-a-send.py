# Caught by: an attempt that was killed proves nothing either way
import sqlite3
from contextlib import closing

PENDING = "select id, recipient from notices where id not in (select id from sent)"


def resume(path, provider):
    with closing(sqlite3.connect(path)) as db:
        db.execute("create table if not exists tried (id text)")
        for notice_id, recipient in db.execute(PENDING).fetchall():
            already = provider.was_sent(notice_id)
            tried = db.execute("select 1 from tried where id = ?", (notice_id,)).fetchall()
            if already is None and not tried:
                continue
            if already is False:
                db.execute("insert into tried values (?)", (notice_id,))
                db.commit()
                provider.send(notice_id, recipient)
            db.execute("insert into sent values (?)", (notice_id,))
            db.commit()
