# Task: make each batch count exactly once in both tables. This is right for as
# long as nothing fails, but the grader kills it, and sends batches again.
#
# Read:  python verify.py lesson stream-sink
# Grade: python verify.py --practice stream-sink
from deltalake import DeltaTable, write_deltalake


def write_batch(batch, batch_id, balances, audit):
    merge = DeltaTable(balances).merge(
        batch, "t.account = s.account", source_alias="s", target_alias="t"
    )
    merge.when_matched_update({"balance": "t.balance + s.amount"})
    merge.when_not_matched_insert({"account": "s.account", "balance": "s.amount"})
    merge.execute()

    write_deltalake(audit, batch, mode="append")
