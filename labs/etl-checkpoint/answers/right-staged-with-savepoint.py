import sqlite3
from contextlib import closing


def load(path, upper):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("pragma journal_mode = wal")
        watermark = db.execute("select max(watermark) from checkpoints").fetchone()[0] or 0
        if watermark >= upper:
            return
        db.execute("drop table if exists staged")
        db.execute(
            "create table staged as select * from movements where tick between ? and ?",
            (watermark + 1, upper),
        )
        db.execute("savepoint publish")
        db.execute("insert into loaded select * from staged")
        db.execute("insert into checkpoints values (:upper)", {"upper": upper})
        db.execute("release publish")
