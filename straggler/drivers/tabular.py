"""Reads users' CSV and Parquet files. Every tool reads them through `open_table`."""

from pathlib import Path

import duckdb

from straggler.core.errors import BadInput
from straggler.drivers.sql_text import literal


def open_table(connection: duckdb.DuckDBPyConnection, path: Path) -> duckdb.DuckDBPyRelation:
    """The file's rows, with the types that its values have. Raises BadInput."""
    reader = "read_parquet" if path.suffix.lower() == ".parquet" else "read_csv"
    try:
        return connection.sql(f"from {reader}({literal(path)})")
    except duckdb.Error as error:
        raise BadInput(f"Cannot read {path}: {str(error).splitlines()[0]}") from None
