import sqlite3
from contextlib import closing


def load(path, upper):
    # Closing without a commit rolls back, so an exception leaves nothing behind either.
    with closing(sqlite3.connect(path)) as db:
        # Taking the write lock first keeps two loads from starting at the same watermark.
        db.execute("begin immediate")
        (watermark,) = db.execute("select coalesce(max(watermark), 0) from checkpoints").fetchone()
        if upper <= watermark:
            return

        db.execute(
            "insert into loaded select * from movements where tick > ? and tick <= ?",
            (watermark, upper),
        )
        db.execute("insert into checkpoints values (?)", (upper,))
        db.commit()
