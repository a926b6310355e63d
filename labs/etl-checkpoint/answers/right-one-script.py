from sqlite3 import connect

WATERMARK = "(SELECT IFNULL(MAX(WATERMARK), 0) FROM CHECKPOINTS)"


def load(path, upper):
    connect(path, isolation_level=None).executescript(f"""
        BEGIN;
        INSERT INTO LOADED SELECT * FROM MOVEMENTS WHERE TICK > {WATERMARK} AND TICK <= {upper:d};
        INSERT INTO CHECKPOINTS SELECT {upper:d} WHERE {upper:d} > {WATERMARK};
        COMMIT;
    """)
