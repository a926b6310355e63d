"""The operator's commands and their options. Each imports its work only when it is called."""

from pathlib import Path
from typing import Annotated

import typer

OPERATORS = "For operators"

app = typer.Typer()


@app.command(rich_help_panel=OPERATORS)
def plan(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="JSON. The default is standard input.")
    ] = None,
) -> None:
    """Simulate jobs that share a fixed capacity."""
    from straggler.cli import planning

    raise typer.Exit(planning.plan(file))
