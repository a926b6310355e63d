# Caught by: the first load copies the rows up to its bound, and records it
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
