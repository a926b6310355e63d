import sqlite3


def load(path, upper):
    connection = sqlite3.connect(path)
    marks = [mark for (mark,) in connection.execute("select watermark from checkpoints")]
    watermark = max(marks, default=0)
    rows = connection.execute("select id, tick, cents from movements").fetchall()
    batch = [row for row in rows if watermark < row[1] <= upper]
    print(f"{len(batch)} rows after tick {watermark}")
    if upper > watermark:
        with connection:
            connection.execute("insert into checkpoints (watermark) values (?)", [upper])
            connection.executemany("insert into loaded (id, tick, cents) values (?, ?, ?)", batch)
    connection.close()
    return len(batch)
