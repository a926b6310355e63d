"""Printing. Results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text


def show(*lines: Text | str) -> None:
    _print(Console(), lines)


def note(*lines: Text | str) -> None:
    _print(Console(stderr=True), lines)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def _print(console: Console, lines: Iterable[Text | str]) -> None:
    for line in lines:
        console.print(Text(line) if isinstance(line, str) else line, soft_wrap=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the work done and its total. Silent outside a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return

    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

    with Progress(
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
