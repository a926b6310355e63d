# Caught by: the watermark moves to the bound, even with no row there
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
        if not db.total_changes:
            return
        db.execute("insert into checkpoints values (?)", (upper,))
        db.commit()
