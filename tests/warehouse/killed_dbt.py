"""The dbt program, killed at a chosen statement.

    python killed_dbt.py JOURNAL NUMBER DELAY DBT_ARGUMENTS...

The kill comes DELAY seconds after statement NUMBER starts, or just before it when DELAY is 0.
A run that is not killed lists its statements in JOURNAL.
"""

import atexit
import json
import re
import sys
import threading
from pathlib import Path

import duckdb
import psutil
from dbt.adapters.duckdb.environments.local import DuckDBCursorWrapper
from dbt.cli.main import cli
from dbt_common.events.contextvars import get_node_info

journal, number, delay = Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
statements = []
execute = DuckDBCursorWrapper.execute
kill = psutil.Process().kill


def execute_one_at_a_time(cursor, sql, bindings=None):
    # A strategy sends several statements at once, and the gaps between them matter most.
    parts = [sql] if bindings else [part.query for part in duckdb.extract_statements(sql)]
    for part in parts or [sql]:
        if len(statements) == number:
            if delay:
                threading.Timer(delay, kill).start()
            else:
                kill()
        words = re.sub(r"/\*.*?\*/|--[^\n]*", "", part, flags=re.S).lower().split()
        statements.append((get_node_info().get("node_name"), " ".join(words[:6])))
        result = execute(cursor, part, bindings)
    return result


DuckDBCursorWrapper.execute = execute_one_at_a_time
atexit.register(lambda: journal.write_text(json.dumps(statements)))
cli(sys.argv[4:])
