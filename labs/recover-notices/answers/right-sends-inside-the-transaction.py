import sqlite3


def resume(path, provider):
    db = sqlite3.connect(path, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.execute("pragma journal_mode = wal")
    db.execute("create unique index if not exists sent_once on sent (id)")
    db.execute("create table if not exists held (id text primary key)")
    for notice in db.execute("select * from notices").fetchall():
        reply = provider.was_sent(notice["id"])
        db.execute("begin")
        table = "held" if reply is None else "sent"
        db.execute(f"insert or ignore into {table} values (?)", [notice["id"]])
        if reply is False:
            provider.send(notice["id"], notice["recipient"])
        db.execute("commit")
