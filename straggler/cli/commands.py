"""The program's own options, and its commands.

Each command imports its work only when it is called, so that `--help` and `plan` start at once.
"""

from pathlib import Path
from typing import Annotated

import typer

from straggler.cli import (
    check_command,
    course_commands,
    recovering,
    refreshing,
    scheduling,
    tool_commands,
)
from straggler.cli.options import AsJson, Html, OwnLabs, Seed, lab_ids
from straggler.core.errors import BadInput

app = typer.Typer(
    pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for module in (course_commands, check_command, tool_commands, recovering, scheduling, refreshing):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    practice: Annotated[
        str | None,
        typer.Option(
            metavar="ID", help="Grade your answer to a lab, or to `all`.", autocompletion=lab_ids
        ),
    ] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Grade this file instead of the exercise.")
    ] = None,
    seed: Seed = None,
    html: Html = None,
    keep: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the failed case's database there.")
    ] = None,
    own_labs: OwnLabs = None,
    as_json: AsJson = False,
    everything: Annotated[
        bool,
        typer.Option(
            "--all", metavar="", help="With no command: also check labs that need an extra."
        ),
    ] = False,
) -> None:
    """A lab for pipelines that must stay right when data comes late, twice or out of order.

    With no command, it checks that the lab works here, and makes exercises/.
    """
    if command := context.invoked_subcommand:
        if practice is not None or seed is not None or any([file, html, keep, as_json, everything]):
            raise BadInput(f"Put options after `{command}`, not before.", see=f"{command} --help")
        return
    if file and practice in (None, "all"):
        raise BadInput("--file needs the id of one lab: --practice ID --file PATH.", see="list")
    if keep and practice in (None, "all"):
        raise BadInput("--keep needs the id of one lab: --practice ID --keep DIR.", see="list")
    if html and practice is None:
        raise BadInput("--html needs a lab: --practice ID --html FILE.", see="list")
    if everything and practice is not None:
        raise BadInput("To grade every exercise, use --practice all.")

    from straggler.cli import grading

    options = grading.Options(seed or 0, as_json, html, keep)
    if practice is None:
        raise typer.Exit(grading.check_solutions(context.obj, everything, options))
    if practice == "all":
        raise typer.Exit(grading.practise_all(context.obj, options))
    raise typer.Exit(grading.practise(context.obj, practice, file, options))
