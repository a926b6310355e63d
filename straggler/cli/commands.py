"""The commands and their options.

Each imports its work only when it is called, so that `--help` and `plan` start at once.
"""

from pathlib import Path
from typing import Annotated

import typer

from straggler.cli import recovering, refreshing, scheduling, tool_commands
from straggler.cli.options import AsJson
from straggler.core.errors import BadInput

LEARNERS = "For learners"
ENGINEERS = "For engineers"
AUTHORS = "For lab authors"

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

LabId = Annotated[str, typer.Argument(metavar="ID", help="A lab's id, as `list` shows it.")]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="Generate other cases. The default seed is 0.")
]


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    practice: Annotated[
        str | None, typer.Option(metavar="ID", help="Grade your answer to a lab, or to `all`.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Grade this file instead of the exercise.")
    ] = None,
    seed: Seed = None,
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
        if practice is not None or file or seed is not None or as_json or everything:
            raise BadInput(f"Put options after `{command}`, not before.", see=f"{command} --help")
        return
    if file and practice in (None, "all"):
        raise BadInput("--file needs the id of one lab: --practice ID --file PATH.", see="list")
    if everything and practice is not None:
        raise BadInput("To grade every exercise, use --practice all.")

    from straggler.cli import grading

    if practice is None:
        raise typer.Exit(grading.check_solutions(context.obj, seed or 0, as_json, everything))
    if practice == "all":
        raise typer.Exit(grading.practise_all(context.obj, seed or 0, as_json))
    raise typer.Exit(grading.practise(context.obj, practice, file, seed or 0, as_json))


@app.command("list", rich_help_panel=LEARNERS)
def list_labs(context: typer.Context, as_json: AsJson = False) -> None:
    """List the labs in order, with your progress."""
    from straggler.cli import learning

    learning.list_labs(context.obj, as_json)


@app.command(rich_help_panel=LEARNERS)
def lesson(context: typer.Context, lab: LabId) -> None:
    """Show a lab's lesson and task."""
    from straggler.cli import learning

    learning.lesson(context.obj, lab)


@app.command(rich_help_panel=LEARNERS)
def hint(context: typer.Context, lab: LabId) -> None:
    """Show one more hint."""
    from straggler.cli import learning

    learning.hint(context.obj, lab)


@app.command(rich_help_panel=LEARNERS)
def solution(context: typer.Context, lab: LabId) -> None:
    """Print our solution. Your file is not touched."""
    from straggler.cli import learning

    learning.solution(context.obj, lab)


@app.command(rich_help_panel=LEARNERS)
def reset(context: typer.Context, lab: LabId) -> None:
    """Put the starter back, and keep a backup of your answer."""
    from straggler.cli import learning

    learning.reset(context.obj, lab)


@app.command(rich_help_panel=ENGINEERS, context_settings={"allow_extra_args": True})
def check(
    context: typer.Context,
    project: Annotated[
        Path | None, typer.Argument(metavar="[PROJECT]", help="The default is this folder.")
    ] = None,
    select: Annotated[
        list[str] | None,
        typer.Option("--select", "-s", metavar="MODELS", help="What to check, in dbt's syntax."),
    ] = None,
    promises: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The default is PROJECT/straggler.yml.")
    ] = None,
    variables: Annotated[
        str | None, typer.Option("--vars", metavar="YAML", help="Vars, as dbt takes them.")
    ] = None,
    histories: Annotated[
        int, typer.Option(metavar="N", min=1, max=1_000_000, help="How many to try on each model.")
    ] = 200,
    seed: Seed = None,
    init: Annotated[
        bool, typer.Option("--init", metavar="", help="Write the inferred straggler.yml, and stop.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each failure there as a case.")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Run the saved cases instead of searching.")
    ] = None,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Search for a history that breaks an incremental model of your dbt project."""
    if context.args and not select:
        raise BadInput(f"check takes one project. For models, use --select {context.args[0]}.")
    if sum(map(bool, (init, save, replay))) > 1 or (init and (junit or as_json)):
        raise BadInput(
            "Use --init alone, and --save and --replay one at a time.", see="check --help"
        )

    from straggler.check.project import Request
    from straggler.cli import checking

    selectors = [*(select or []), *context.args]
    request = Request(
        project or Path(), selectors, promises, checking.read_vars(variables), histories, seed or 0
    )
    program = context.obj.program
    if init:
        raise typer.Exit(checking.init(program, request))
    if replay:
        raise typer.Exit(checking.replay(program, request, bool(project), replay, junit, as_json))
    raise typer.Exit(checking.check(program, request, save, junit, as_json))


@app.command(rich_help_panel=AUTHORS)
def audit(
    context: typer.Context,
    labs: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="The default is every lab.")
    ] = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Check that right answers pass, and that wrong ones fail their cases."""
    from straggler.cli import grading

    raise typer.Exit(grading.audit_labs(context.obj, labs or [], seed or 0, as_json))


app.add_typer(tool_commands.app)
app.add_typer(recovering.app)
app.add_typer(scheduling.app)
app.add_typer(refreshing.app)
