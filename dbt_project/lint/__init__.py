"""What sqlfluff's Jinja templater sees in place of macros that only dbt can run.

Each gives SQL of the right shape, so that the model around the call is parsed and linted.
"""

from types import SimpleNamespace


def _query_of(rows: object = "ledger", *_: object, **__: object) -> str:
    return f"select * from {rows}"


def _query_of_both(expected: str, actual: str, **_: object) -> str:
    return f"select * from {expected} union all select * from {actual}"


straggler = SimpleNamespace(
    differences=_query_of_both,
    in_window=lambda *_: "true",
    latest_run=str,
    lookback_window=_query_of,
    partition_overwrite=_query_of,
    run_ledger=_query_of,
    settled_run=lambda _: "0",
    stragglers=_query_of,
    version_merge=_query_of,
)
dbt = SimpleNamespace(type_string=lambda: "varchar")
