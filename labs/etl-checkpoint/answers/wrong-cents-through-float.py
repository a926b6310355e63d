# Caught by: values are copied exactly
import sqlite3
from contextlib import closing


def load(path, upper):
    with closing(sqlite3.connect(path)) as db:
        db.execute("begin immediate")
        (watermark,) = db.execute("select coalesce(max(watermark), 0) from checkpoints").fetchone()
        if upper <= watermark:
            return

        db.execute(
            "insert into loaded select id, tick, cents * 1.0 from movements"
            " where tick > ? and tick <= ?",
            (watermark, upper),
        )
        db.execute("insert into checkpoints values (?)", (upper,))
        db.commit()
