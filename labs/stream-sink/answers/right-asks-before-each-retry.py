# Its record is in each commit's metadata, and it never gives up.
import time

from deltalake import CommitProperties, DeltaTable, write_deltalake
from deltalake.exceptions import DeltaError


def write_batch(batch, batch_id, balances, audit):
    note = CommitProperties(custom_metadata={"batch": str(batch_id)})

    def merge(table):
        (
            table.merge(batch, "t.account = s.account", "s", "t", commit_properties=note)
            .when_matched_update({"balance": "t.balance + s.amount"})
            .when_not_matched_insert({"account": "s.account", "balance": "s.amount"})
            .execute()
        )

    def append(table):
        write_deltalake(table, batch, mode="append", commit_properties=note)

    for path, write in [(audit, append), (balances, merge)]:
        while batch.num_rows and not has(table := DeltaTable(path), batch_id):
            try:
                write(table)
            except DeltaError:
                time.sleep(30)


def has(table, batch_id):
    return any(commit.get("batch") == str(batch_id) for commit in table.history())
