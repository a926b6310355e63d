# Caught by: a kill before, between or after the writes loses and repeats nothing
from deltalake import DeltaTable, write_deltalake


def write_batch(batch, batch_id, balances, audit):
    if DeltaTable(audit).scan(predicate=f"batch_id = {batch_id}").read_all().num_rows:
        return
    before = DeltaTable(balances).version()
    try:
        add_to_balances(batch, balances)
        write_deltalake(audit, batch, mode="append")
    except BaseException:
        DeltaTable(balances).restore(before)
        raise


def add_to_balances(batch, balances):
    merge = DeltaTable(balances).merge(
        batch, "t.account = s.account", source_alias="s", target_alias="t"
    )
    merge.when_matched_update({"balance": "t.balance + s.amount"})
    merge.when_not_matched_insert({"account": "s.account", "balance": "s.amount"})
    merge.execute()
