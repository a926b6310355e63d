# Caught by: a batch that comes again after a restart changes nothing
from uuid import uuid4

from deltalake import CommitProperties, DeltaTable, Transaction, write_deltalake

APP_ID = f"balances-sink-{uuid4()}"


def lacks(path, batch_id):
    done = DeltaTable(path).transaction_version(APP_ID)
    return done is None or done < batch_id


def write_batch(batch, batch_id, balances, audit):
    stamp = CommitProperties(app_transactions=[Transaction(APP_ID, batch_id)])
    if lacks(balances, batch_id):
        add_to_balances(batch, balances, stamp)
    if lacks(audit, batch_id):
        write_deltalake(audit, batch, mode="append", commit_properties=stamp)


def add_to_balances(batch, balances, stamp):
    merge = DeltaTable(balances).merge(
        batch, "t.account = s.account", source_alias="s", target_alias="t", commit_properties=stamp
    )
    merge.when_matched_update({"balance": "t.balance + s.amount"})
    merge.when_not_matched_insert({"account": "s.account", "balance": "s.amount"})
    merge.execute()
