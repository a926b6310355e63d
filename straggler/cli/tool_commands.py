"""The operator's commands and their options. Each imports its work only when it is called."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from straggler.cli.options import AsJson
from straggler.core.errors import BadInput

OPERATORS = "For operators"
TABLE = "A CSV or Parquet file, or a DuckDB table as FILE.duckdb:TABLE."

app = typer.Typer()


class _TakesLists(TyperCommand):
    """Reads `FILE --key a b` as `FILE --key a --key b`, once the files have been named."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        files = sum(each.param_type_name == "argument" for each in self.params)
        if any(word.startswith("-") for word in args[:files]):
            return super().parse_args(ctx, args)
        listing = {name for each in self.params if each.multiple for name in each.opts}
        spread: list[str] = []
        for word in args:
            if len(spread) > 1 and spread[-2] in listing and not word.startswith("-"):
                spread.append(spread[-2])
            spread.append(word)
        return super().parse_args(ctx, spread)


def _reading(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Where a file is ambiguous")


def _columns(text: str) -> Any:
    return typer.Option(metavar="COL", help=text)


Dates = Annotated[
    Literal["dmy", "mdy"] | None, _reading("dmy|mdy", "The order of day and month in 01/02/2026.")
]
DecimalMark = Annotated[
    Literal["point", "comma"] | None, _reading("point|comma", "The decimal mark.")
]
Timezone = Annotated[
    str | None, _reading("ZONE", "The zone of times without an offset, such as Europe/Paris.")
]
Null = Annotated[str | None, _reading("TEXT", "A CSV cell that means no value, such as NULL.")]


@app.command(rich_help_panel=OPERATORS)
def plan(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="JSON. The default is standard input.")
    ] = None,
    chart: Annotated[
        bool, typer.Option("--chart", metavar="", help="Draw the schedule, instead of JSON.")
    ] = False,
    search: Annotated[
        bool,
        typer.Option(
            "--search",
            metavar="",
            help="Find a schedule that meets every deadline, or the least capacity that has one. "
            "Needs the solver extra.",
        ),
    ] = False,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For --search. The default is 10.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Simulate jobs that share a fixed capacity."""
    if chart and as_json:
        raise BadInput("Give --chart or --json, not both.")
    if time_limit is not None and not (search and 0 < time_limit <= 86_400):
        raise BadInput("--time-limit goes with --search, and is above 0 and at most 86400.")

    from straggler.cli import planning

    raise typer.Exit(planning.plan(file, chart, search, time_limit))


@app.command(rich_help_panel=OPERATORS, cls=_TakesLists)
def reconcile(
    expected: Annotated[str, typer.Argument(metavar="EXPECTED", help=TABLE)],
    actual: Annotated[str, typer.Argument(metavar="ACTUAL", help="The same.")],
    key: Annotated[list[str], _columns("The columns that identify a row.")],
    by: Annotated[list[str] | None, _columns("Show the totals for each value of this.")] = None,
    sums: Annotated[
        list[str] | None, typer.Option("--sum", metavar="COL", help="Show the totals of this.")
    ] = None,
    cut_off: Annotated[
        str | None, typer.Option(metavar="TIME", help="Leave out later rows, on both sides.")
    ] = None,
    time: Annotated[str | None, _columns("The column that --cut-off applies to.")] = None,
    ignore: Annotated[list[str] | None, _columns("Do not compare this.")] = None,
    as_text: Annotated[list[str] | None, _columns("Compare this as text: 1.10 is not 1.1.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every difference: .csv or .parquet.")
    ] = None,
    as_json: AsJson = False,
    dates: Dates = None,
    decimal: DecimalMark = None,
    timezone: Timezone = None,
    null: Null = None,
) -> None:
    """Compare two tables key by key."""
    if by and not sums:
        raise BadInput("--by needs a column to add up: --by COL --sum COL.")
    if (cut_off is None) != (time is None):
        raise BadInput("A cut-off needs a time and a column: --cut-off TIME --time COL.")

    from straggler.cli import file_tools
    from straggler.cli.file_tools import names
    from straggler.drivers.reading.source import Place
    from straggler.drivers.reading.spelling import Conventions
    from straggler.tools.reconcile.results import CutOff, Request

    request = Request(
        Place.parse(expected),
        Place.parse(actual),
        key=names(key),
        ignore=names(ignore),
        as_text=names(as_text),
        by=names(by),
        sums=names(sums),
        cut_off=None if time is None or cut_off is None else CutOff(time, cut_off),
        out=out,
        conventions=Conventions(dates, decimal, timezone, null),
    )
    raise typer.Exit(file_tools.reconcile(request, as_json))


@app.command(rich_help_panel=OPERATORS, cls=_TakesLists)
def lateness(
    file: Annotated[str, typer.Argument(metavar="FILE", help=TABLE)],
    event_time: Annotated[str, _columns("The column that the lookback filters on.")],
    arrival: Annotated[str, _columns("When the row reached you.")],
    lookback: Annotated[
        list[str] | None,
        typer.Option(metavar="LENGTH", help="Say what this would have missed: 3d, 72h, 90m."),
    ] = None,
    share: Annotated[
        list[str] | None,
        typer.Option(
            "--share", "--cover", metavar="SHARE", help="Find the shortest lookback for, say, 99%."
        ),
    ] = None,
    key: Annotated[
        list[str] | None, _columns("Count only the rows that are new or changed for this key.")
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="COL=VALUE", help="Count only these rows.")
    ] = None,
    as_json: AsJson = False,
    dates: Dates = None,
    timezone: Timezone = None,
    null: Null = None,
) -> None:
    """Measure how late rows arrive, to choose a lookback."""
    from straggler.cli import file_tools
    from straggler.drivers.reading.source import Place
    from straggler.drivers.reading.spelling import Conventions
    from straggler.tools.lateness.delays import Selection

    selection = Selection(event_time, arrival, file_tools.conditions(where), file_tools.names(key))
    conventions = Conventions(dates=dates, timezone=timezone, null=null)
    raise typer.Exit(
        file_tools.lateness(
            Place.parse(file), selection, lookback or [], share or [], conventions, as_json
        )
    )
