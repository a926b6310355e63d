import pytest

from straggler.core.cases import Case, Holds, Judged, Raises, Returns
from straggler.core.checks import Output, judge_case
from straggler.core.records import Observation, Problem, Record
from straggler.core.results import Verdict, exit_code
from straggler.core.steps import Deliver, Run
from straggler.core.tables import Table

OUTPUTS = {"out": Output(["n"])}
CRASH = Problem("KeyError: 1", 3, ("KeyError", "LookupError"))


def holding(*numbers, **more):
    return Observation(tables={"out": Table(("n",), tuple((n,) for n in numbers))}, **more)


def rows(*numbers):
    return {"out": [{"n": n} for n in numbers]}


@pytest.mark.parametrize(
    ("expectation", "seen", "verdict"),
    [
        (Returns([1]), Observation(returned=[1]), None),
        (Returns([1]), Observation(returned=(1,)), "fail"),
        (Returns(None), Observation(CRASH), "error"),
        (Returns(1), Observation(returned=1, changed_inputs=("rows",)), "fail"),
        (Raises("LookupError"), Observation(CRASH), None),
        (Raises("ValueError"), Observation(CRASH), "fail"),
        (Raises("ValueError"), Observation(), "fail"),
        (Raises("KeyError"), Observation(CRASH, changed_inputs=("rows",)), "fail"),
        (Holds(rows(1)), holding(1), None),
        (Holds(rows(1)), holding(1, 1), "fail"),
        (Holds(rows()), Observation(tables={"out": None}), "fail"),
        (Holds(rows(1)), holding(1, problem=CRASH), "error"),
        (Holds(rows(1), may_fail=True), holding(1, problem=CRASH), None),
        (Holds(rows(1), may_fail=True), holding(problem=CRASH), "fail"),
        (Holds(rows(1, 2), rows()), holding(killed_before="commit"), None),
        (Holds(rows(1, 2), rows()), holding(1, killed_before="commit"), "fail"),
        (Holds(rows(1, 2), rows()), holding(), "fail"),
        (Judged(), Observation(CRASH), "error"),
    ],
)
def test_one_observation(expectation, seen, verdict):
    finding = judge_case(Case("case", [Run()], [expectation]), Record([seen]), OUTPUTS)
    assert (finding and finding.verdict) == verdict


@pytest.mark.parametrize(
    ("returned", "summary"),
    [
        ({}, "The result lacks `ids`."),
        ({"ids": ("a", "b")}, "`ids` should be a list."),
        ({"ids": ["a", "c"]}, "`ids` should have 'b' at index 1, not 'c'."),
        ({"ids": ["a"]}, "`ids` ends too soon: 'b' should come next."),
        ({"ids": ["a", "b", "c"]}, "`ids` should end before 'c'."),
    ],
)
def test_a_wrong_value_is_told_by_its_first_difference(returned, summary):
    case = Case("case", [Run()], [Returns({"ids": ["a", "b"]})])
    assert judge_case(case, Record([Observation(returned=returned)]), {}).summary == summary


def test_leaving_early_is_not_a_pass():
    case = Case("case", [Run(), Deliver("in", []), Run()], [Holds(rows()), Holds(rows())])
    finding = judge_case(case, Record([holding()]), OUTPUTS)
    assert (finding.verdict, finding.place) == ("error", 2)


def test_a_lab_may_judge_by_a_rule():
    def even(steps, observations):
        return "It is odd." if observations[-1].returned % 2 else None

    case = Case("case", [Run(), Run()], [Judged(), Judged()])
    finding = judge_case(case, Record([Observation(returned=2), Observation(returned=3)]), {}, even)
    assert (finding.summary, finding.place) == ("It is odd.", 1)


@pytest.mark.parametrize(
    ("verdicts", "code"),
    [
        (["pass", "pass"], 0),
        (["pass", "unchecked"], 3),
        (["unchecked", "fail"], 1),
        (["error", "unchecked"], 1),
        ([], 3),
    ],
)
def test_exit_codes(verdicts, code):
    assert exit_code(map(Verdict, verdicts)) == code
