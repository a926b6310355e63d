# Needs no stamp: both steps give the same result however often they run.
import duckdb
from deltalake import DeltaTable, write_deltalake


def write_batch(batch, batch_id, balances, audit):
    DeltaTable(audit).delete(f"batch_id = {batch_id}")
    write_deltalake(audit, batch, mode="append")
    with duckdb.connect() as database:
        database.register("audit", DeltaTable(audit).scan().read_all())
        sums = database.sql("select account, sum(amount)::bigint as balance from audit group by 1")
        write_deltalake(balances, sums, mode="overwrite")
