# Caught by: a row that arrives behind the watermark is not loaded
import sqlite3
from contextlib import closing


def load(path, upper):
    with closing(sqlite3.connect(path)) as db:
        db.execute("begin immediate")
        (watermark,) = db.execute("select coalesce(max(watermark), 0) from checkpoints").fetchone()
        if upper <= watermark:
            return

        (newest,) = db.execute("select coalesce(max(tick), 0) from loaded").fetchone()
        db.execute(
            "insert into loaded select * from movements where tick > ? and tick <= ?",
            (newest, upper),
        )
        db.execute("insert into checkpoints values (?)", (upper,))
        db.commit()
