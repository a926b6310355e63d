import sqlite3
from contextlib import closing


def inspect_example(rows, watermark, lookback, upper):
    if lookback < 0 or upper < watermark:
        raise ValueError("bad bounds")
    window = [watermark - lookback, upper]
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("create table changes (id text, version integer, tick integer)")
        db.executemany("insert into changes values (:id, :version, :tick)", rows)
        found = db.execute(
            "select id, max(version) from changes where tick between ? and ? group by 1 order by 1",
            window,
        ).fetchall()
    return {"window": window, "ids": [r[0] for r in found], "versions": [r[1] for r in found]}
