# Caught by: a load that cannot read its source changes nothing
import sqlite3


def load(path, upper):
    db = sqlite3.connect(path)
    try:
        (watermark,) = db.execute("select coalesce(max(watermark), 0) from checkpoints").fetchone()
        if upper > watermark:
            db.execute("insert into checkpoints values (?)", (upper,))
            db.execute(
                "insert into loaded select * from movements where tick > ? and tick <= ?",
                (watermark, upper),
            )
    finally:
        db.commit()
        db.close()
