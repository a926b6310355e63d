# Caught by: a batch that comes again after a restart changes nothing
from pathlib import Path

from deltalake import DeltaTable, write_deltalake


def write_batch(batch, batch_id, balances, audit):
    merged, appended = Path(balances, f"_done_{batch_id}"), Path(f"{audit}.done.{batch_id}")
    if not merged.exists():
        add_to_balances(batch, balances)
        merged.touch()
    if not appended.exists():
        write_deltalake(audit, batch, mode="append")
        appended.touch()


def add_to_balances(batch, balances):
    merge = DeltaTable(balances).merge(
        batch, "t.account = s.account", source_alias="s", target_alias="t"
    )
    merge.when_matched_update({"balance": "t.balance + s.amount"})
    merge.when_not_matched_insert({"account": "s.account", "balance": "s.amount"})
    merge.execute()
