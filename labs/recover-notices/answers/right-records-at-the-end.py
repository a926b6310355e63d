from sqlite3 import connect


def resume(path, provider):
    db = connect(path)
    notices = dict(db.execute("SELECT id, recipient FROM notices ORDER BY id DESC"))
    replies = {key: provider.was_sent(notice_id=key) for key in notices}
    print(replies)
    for key, reply in replies.items():
        if reply is False:
            provider.send(recipient=notices[key], notice_id=key)
    known = {key for key in notices if provider.was_sent(key)}
    known -= {key for (key,) in db.execute("SELECT id FROM sent")}
    with db:
        db.executemany("INSERT INTO sent VALUES (?)", [(key,) for key in known])
    return len(known)
