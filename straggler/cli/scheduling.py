"""The `schedule` command."""

import typer

app = typer.Typer()
