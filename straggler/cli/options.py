"""Options and arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from straggler.core.errors import BadInput

LEARNERS = "For learners"
TEACHERS = "For teachers and lab authors"
ENGINEERS = "For engineers"


def lab_ids(context: typer.Context, incomplete: str) -> list[str]:
    """For the shell's completion, which must stay silent about a mistake."""
    from straggler.cli.setting import open_course

    try:
        ids = open_course(context.obj)[0].ids()
    except BadInput:
        return []
    return [each for each in ids if each.startswith(incomplete)]


def _add_labs(context: typer.Context, folder: Path | None) -> Path | None:
    if folder:
        context.obj.added_labs = folder
    return folder


def _page(path: Path | None) -> Path | None:
    """A slip such as `--html exercises/etl-late.py` must not overwrite an answer."""
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"--html is {path}. Name a file that ends in .html.")
    return path


AsJson = Annotated[bool, typer.Option("--json", metavar="", help="Print one JSON value.")]
LabId = Annotated[
    str,
    typer.Argument(metavar="ID", help="A lab's id, as `list` shows it.", autocompletion=lab_ids),
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="Generate other cases. The default seed is 0.")
]
Html = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Also write a page that draws the failure.", callback=_page),
]
OwnLabs = Annotated[
    Path | None,
    typer.Option(
        "--labs", metavar="DIR", help="Add a folder of your own labs.", callback=_add_labs
    ),
]
QuietLabs = Annotated[Path | None, typer.Option("--labs", hidden=True, callback=_add_labs)]
"""The same, on commands whose help is for learners."""
