"""The pure checks that judge a record against a case."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from straggler.core.cases import Case, Expectation, Holds, Judged, Raises, Returns, Tables
from straggler.core.records import MODEL_OUTPUT, Observation, Problem, Record
from straggler.core.results import Finding, Verdict
from straggler.core.steps import Step, actions
from straggler.core.tables import Difference, Table, compare
from straggler.core.values import same

Judge = Callable[[Sequence[Step], Sequence[Observation]], str | Finding | None]
"""Given a case so far and its observations, says what rule the last action broke, if any.

A sentence is a `fail`. A finding can name a line, or be `unchecked`.
"""


@dataclass(frozen=True)
class Output:
    """The columns that an output table must have, and those that identify a row."""

    columns: Sequence[str]
    key: Sequence[str] = ()


def judge_case(
    case: Case, record: Record, outputs: Mapping[str, Output], judge: Judge | None = None
) -> Finding | None:
    """The first thing that is wrong, or None."""
    expected = zip(actions(case.steps), case.expectations, strict=True)
    for number, ((place, _), expectation) in enumerate(expected):
        if number >= len(record.observations):
            finding = _error(record.cut_short or Problem("The answer stopped without a result."))
            return replace(finding, place=place)
        seen = record.observations[number]
        found = _judge_observation(expectation, seen, outputs)
        if not found and judge:
            said = judge(case.steps[: place + 1], record.observations[: number + 1]) or None
            found = Finding(Verdict.FAIL, said) if isinstance(said, str) else said
        if found:
            return replace(found, place=place)
    return _error(record.cut_short) if record.cut_short else None


def _judge_observation(
    expectation: Expectation, seen: Observation, outputs: Mapping[str, Output]
) -> Finding | None:
    found: Finding | None
    match expectation:
        case Raises():
            found = _judge_raising(expectation, seen)
        case Holds() if expectation.may_fail or not seen.problem:
            found = _judge_tables(expectation, seen, outputs)
        case _ if seen.problem:
            found = _error(seen.problem)
        case Returns():
            found = _judge_value(expectation, seen)
        case _:
            assert isinstance(expectation, Judged)
            found = None
    if not found and seen.changed_inputs:
        names = " and ".join(f"`{name}`" for name in seen.changed_inputs)
        return Finding(Verdict.FAIL, f"The answer changed {names}, which it may only read.")
    return found


def _error(problem: Problem) -> Finding:
    return Finding(Verdict.ERROR, problem.message, line=problem.line)


def _judge_raising(expectation: Raises, seen: Observation) -> Finding | None:
    wanted = f"The call should raise {expectation.exception}"
    if not seen.problem:
        return Finding(Verdict.FAIL, f"{wanted}, but returned.", values=[("yours", seen.returned)])
    if expectation.exception in seen.problem.exception_types:
        return None
    summary = f"{wanted}, but raised {seen.problem.message}"
    return Finding(Verdict.FAIL, summary, line=seen.problem.line)


def _judge_value(expectation: Returns, seen: Observation) -> Finding | None:
    if same(expectation.value, seen.returned):
        return None
    return Finding(
        Verdict.FAIL,
        _first_difference(expectation.value, seen.returned, "The result"),
        values=[("expected", expectation.value), ("yours", seen.returned)],
    )


def _first_difference(expected: object, actual: object, name: str) -> str:
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected:
            if key not in actual:
                return f"{name} lacks `{key}`."
        for key in actual:
            if key not in expected:
                return f"{name} has `{key}`, which it should not."
        key = next(key for key in expected if not same(expected[key], actual[key]))
        return _first_difference(expected[key], actual[key], f"`{key}`")
    if isinstance(expected, dict | list) and not isinstance(actual, type(expected)):
        return f"{name} should be a {type(expected).__name__}."
    if isinstance(expected, list) and isinstance(actual, list):
        for place, (wanted, found) in enumerate(zip(expected, actual, strict=False)):
            if same(wanted, found):
                continue
            if isinstance(wanted, dict | list) and type(found) is type(wanted):
                inner = _first_difference(wanted, found, "the item")
                return f"{name} differs at index {place}, where {inner}"
            return f"{name} should have {_brief(wanted)} at index {place}, not {_brief(found)}."
        if len(actual) < len(expected):
            return f"{name} ends too soon: {_brief(expected[len(actual)])} should come next."
        return f"{name} should end before {_brief(actual[len(expected)])}."
    return f"{name} is wrong."


def _brief(value: object) -> str:
    spelt = repr(value)
    return spelt if len(spelt) <= 120 else spelt[:119] + "…"


def _judge_tables(
    expectation: Holds, seen: Observation, outputs: Mapping[str, Output]
) -> Finding | None:
    def differences(wanted: Tables) -> dict[str, Difference]:
        compared = {
            name: compare(Table.of(outputs[name].columns, rows), table, outputs[name].key)
            for name, rows in wanted.items()
            if (table := seen.tables.get(name))
        }
        return {name: difference for name, difference in compared.items() if difference}

    for name in expectation.tables:
        if seen.tables.get(name) is None:
            return Finding(Verdict.FAIL, f"{_called(name)} does not exist after the run.")
    found = differences(expectation.tables)
    if not found:
        return None
    if expectation.or_else is None or not seen.killed_before:
        return Finding(Verdict.FAIL, summarise(found), differences=found)
    if not differences(expectation.or_else):
        return None
    summary = "The kill left the work half done. Compared with a finished run: " + summarise(found)
    return Finding(Verdict.FAIL, summary, differences=found)


def summarise(differences: Mapping[str, Difference]) -> str:
    return " ".join(
        f"{_called(name)} has {', '.join(_faults(difference))}."
        for name, difference in differences.items()
    )


def _called(table: str) -> str:
    return "The table" if table == MODEL_OUTPUT else f"`{table}`"


def _faults(difference: Difference) -> list[str]:
    faults = [f"no column `{name}`" for name in difference.missing_columns]
    faults += [f"an extra column `{name}`" for name in difference.extra_columns]
    kinds = {
        "missing": difference.missing,
        "unexpected": difference.unexpected,
        "changed": difference.changed,
        "repeated": difference.extra_copies,
    }
    for kind, rows in kinds.items():
        if rows:
            faults.append(f"{len(rows)} {kind} row{'' if len(rows) == 1 else 's'}")
    return faults
