# Task: make the load all or nothing. It works when it is left alone, but the
# grader kills it before each of its SQL statements in turn, and resumes it.
#
# Read:  python verify.py lesson etl-checkpoint
# Grade: python verify.py --practice etl-checkpoint
import sqlite3
from contextlib import closing


def load(path, upper):
    with closing(sqlite3.connect(path)) as db:
        (watermark,) = db.execute("select coalesce(max(watermark), 0) from checkpoints").fetchone()
        if upper <= watermark:
            return

        db.execute(
            "insert into loaded select * from movements where tick > ? and tick <= ?",
            (watermark, upper),
        )
        db.commit()

        db.execute("insert into checkpoints values (?)", (upper,))
        db.commit()
