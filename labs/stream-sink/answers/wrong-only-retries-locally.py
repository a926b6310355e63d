# Caught by: a kill before, between or after the writes loses and repeats nothing
from deltalake import DeltaTable, write_deltalake
from tenacity import retry, stop_after_attempt, wait_fixed

patiently = retry(stop=stop_after_attempt(3), wait=wait_fixed(10), reraise=True)


def write_batch(batch, batch_id, balances, audit):
    patiently(add_to_balances)(batch, balances)
    patiently(write_deltalake)(audit, batch, mode="append")


def add_to_balances(batch, balances):
    merge = DeltaTable(balances).merge(
        batch, "t.account = s.account", source_alias="s", target_alias="t"
    )
    merge.when_matched_update({"balance": "t.balance + s.amount"})
    merge.when_not_matched_insert({"account": "s.account", "balance": "s.amount"})
    merge.execute()
