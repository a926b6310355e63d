"""The `refresh` command."""

import typer

app = typer.Typer()
