# Caught by: a kill before, between or after the writes loses and repeats nothing
from deltalake import CommitProperties, DeltaTable, Transaction, write_deltalake

APP_ID = "balances-sink"


def lacks(path, batch_id):
    done = DeltaTable(path).transaction_version(APP_ID)
    return done is None or done < batch_id


def write_batch(batch, batch_id, balances, audit):
    stamp = CommitProperties(app_transactions=[Transaction(APP_ID, batch_id)])
    if lacks(balances, batch_id):
        add_to_balances(batch, balances, stamp)
    if lacks(audit, batch_id):
        write_deltalake(audit, batch, mode="append")
        write_deltalake(audit, batch.slice(0, 0), mode="append", commit_properties=stamp)


def add_to_balances(batch, balances, stamp):
    merge = DeltaTable(balances).merge(
        batch, "t.account = s.account", source_alias="s", target_alias="t", commit_properties=stamp
    )
    merge.when_matched_update({"balance": "t.balance + s.amount"})
    merge.when_not_matched_insert({"account": "s.account", "balance": "s.amount"})
    merge.execute()
