# Task: send each notice once. This works when it is left alone, but the grader
# kills it on both sides of each send, and restores its file from a backup.
#
# Read:  python verify.py lesson recover-notices
# Grade: python verify.py --practice recover-notices
import sqlite3
from contextlib import closing

PENDING = "select id, recipient from notices where id not in (select id from sent)"


def resume(path, provider):
    with closing(sqlite3.connect(path)) as db:
        for notice_id, recipient in db.execute(PENDING).fetchall():
            provider.send(notice_id, recipient)
            db.execute("insert into sent values (?)", (notice_id,))
            db.commit()
