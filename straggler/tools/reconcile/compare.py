"""Runs a reconciliation from start to end."""

from collections.abc import Sequence

import duckdb

from straggler.drivers import tabular
from straggler.drivers.reading.layout import folded
from straggler.drivers.reading.source import Source
from straggler.tools.reconcile.cut_off import apply_cut_off
from straggler.tools.reconcile.export import check_destination, write_differences
from straggler.tools.reconcile.matching import Matching
from straggler.tools.reconcile.results import PROBLEMS, Example, Reconciliation, Request
from straggler.tools.reconcile.surveying import Surveyor, unsettled
from straggler.tools.reconcile.totals import total

EXAMPLES = 5


def reconcile(request: Request) -> Reconciliation:
    places = [request.expected, request.actual]
    if request.out:
        check_destination(request.out, places)
    with tabular.connect() as connection:

        def work(expected: Source, actual: Source) -> Reconciliation:
            return _reconcile(connection, request, [expected, actual])

        return tabular.read(connection, places, work, request.key, request.conventions)


def _reconcile(
    connection: duckdb.DuckDBPyConnection, request: Request, sources: Sequence[Source]
) -> Reconciliation:
    expected, actual = sources
    for name in (*request.key, *request.by, *request.sums):
        for source in sources:
            source.column(name)
    for name in (*request.ignore, *request.as_text):
        if not actual.find(name):
            expected.column(name)
    key = list(dict.fromkeys(map(expected.column, request.key)))
    skipped = set(map(folded, [*key, *request.ignore]))
    left, right = ([each for each in side.types if folded(each) not in skipped] for side in sources)
    shared = [name for name in left if actual.find(name)]

    notes = [*expected.notes, *actual.notes]
    compared = sources
    if request.cut_off:
        compared, note = apply_cut_off(connection, sources, request.cut_off, request.conventions)
        notes.append(note)
    columns = Surveyor(connection, request, sources, compared)
    connection.execute("set preserve_insertion_order = false")

    def match(thorough: Sequence[str]) -> tuple[Matching, list[str], tuple[int, int]]:
        keys = [columns.pair(name) for name in key]
        keys = [pair if pair.sampled_enough else columns.pair(pair.name, True) for pair in keys]
        values = [columns.pair(name, name in thorough) for name in shared]
        read = [*(pair for pair in keys if not pair.literal_key), *values]
        doubts = [doubt for pair in read for doubt in pair.doubts()]
        matching = Matching(connection, keys, values)
        return matching, doubts, matching.run()

    matching, doubts, rows = match([])
    if not columns.saw_everything and (names := unsettled(matching)):
        matching, doubts, rows = match(names)

    by = [columns.pair(name, thorough=True) for name in request.by]
    doubts += [doubt for pair in by if not pair.literal_key for doubt in pair.doubts()]
    sums = [total(connection, by, columns.pair(name, thorough=True)) for name in request.sums]
    by_problem = "select problem, count(*) from differences group by problem"
    counts = dict(connection.execute(by_problem).fetchall())
    result = Reconciliation(
        request,
        *rows,
        counts={problem: counts.get(problem, 0) for problem in PROBLEMS},
        columns=dict(zip(shared, matching.differing(), strict=True)),
        only_expected=[name for name in left if not actual.find(name)],
        only_actual=[name for name in right if not expected.find(name)],
        examples=_examples(matching),
        totals=[entry for entries in sums for entry in entries],
        notes=list(dict.fromkeys(notes + doubts)),
    )
    if request.out:
        write_differences(matching, request.out)
    return result


def _examples(matching: Matching) -> list[Example]:
    """The first keys with each problem."""
    shown = ", ".join(pair.shown(f"k{n}") for n, pair in enumerate(matching.keys))
    examples = []
    for problem in PROBLEMS:
        rows = matching.connection.execute(
            f"""select copies, changes, {shown} from differences where problem = '{problem}'
            order by {", ".join(matching.key_names)} limit {EXAMPLES}"""
        ).fetchall()
        for copies, changes, *key in rows:
            columns = zip(matching.values, changes or [], strict=False)
            changed = [(pair.name, values[0], values[1]) for pair, values in columns if values]
            examples.append(Example(problem, tuple(key), copies, changed))
    return examples
