# Caught by: a history restored to before the send repeats nothing
import sqlite3
from contextlib import closing

PENDING = "select id, recipient from notices where id not in (select id from sent)"


def resume(path, provider):
    with closing(sqlite3.connect(path)) as db:
        db.execute("create table if not exists tried (id text)")
        for notice_id, recipient in db.execute(PENDING).fetchall():
            tried = db.execute("select 1 from tried where id = ?", (notice_id,)).fetchall()
            db.execute("insert into tried values (?)", (notice_id,))
            db.commit()
            reply = provider.was_sent(notice_id)
            already = reply if tried or reply is None else False
            if already is None:
                continue
            if not already:
                provider.send(notice_id, recipient)
            db.execute("insert into sent values (?)", (notice_id,))
            db.commit()
