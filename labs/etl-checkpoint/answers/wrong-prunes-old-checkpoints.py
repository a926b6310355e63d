# Caught by: every checkpoint stays, however many loads follow
import sqlite3
from contextlib import closing


def load(path, upper):
    with closing(sqlite3.connect(path)) as db:
        db.execute("begin immediate")
        (watermark,) = db.execute("select coalesce(max(watermark), 0) from checkpoints").fetchone()
        if upper <= watermark:
            return

        db.execute(
            "insert into loaded select * from movements where tick > ? and tick <= ?",
            (watermark, upper),
        )
        db.execute("insert into checkpoints values (?)", (upper,))
        db.execute(
            "delete from checkpoints where watermark not in"
            " (select watermark from checkpoints order by watermark desc limit 10)"
        )
        db.commit()
