"""A dbt-duckdb plugin that refuses a second build in one sentence.

DuckDB's file lock already keeps it out, but dbt reports that with a long traceback.
"""

from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

# DuckDB words the refusal differently on Windows.
LOCKED = ("Could not set lock", "already open in", "used by another process")


class Plugin(BasePlugin):  # type: ignore[misc]
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        try:
            # Held until dbt has connected too, so that no other process gets in between.
            self._claim = duckdb.connect(creds.path, config=config)
        except duckdb.IOException as error:
            if not any(words in str(error) for words in LOCKED):
                raise
            raise DbtRuntimeError(
                f"Another build, or another program, has {creds.path} open. Nothing was changed. "
                f"Wait for it to finish, or close it, and build again.\n{error}"
            ) from None

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        self._claim.close()
