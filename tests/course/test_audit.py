"""The audit must itself be able to fail."""

import shutil

import pytest

from tests.conftest import RIGHT, TINY_COURSE

ORACLE = (TINY_COURSE / "total" / "oracle.py").read_text()
CASE = "cases:\n  - name: two numbers are added\n    steps:\n      - {%s}\n"


@pytest.fixture
def lab(tmp_path):
    return shutil.copytree(TINY_COURSE / "total", tmp_path / "labs" / "total")


def test_a_sound_lab_passes(straggler, lab):
    done = straggler("audit", labs=lab.parent)
    assert (done.code, done.out.splitlines()[-1]) == (0, "5 of 5 checks hold in 1 lab.")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("answers/right-not.py", "def total(numbers): return 0", "should pass"),
        ("answers/wrong-not.py", "# Caught by: two numbers are added\n" + RIGHT, "should catch it"),
        ("answers/wrong-unnamed.py", RIGHT, "names no declared case"),
        ("answers/wrong-broken.py", "# Caught by: two numbers are added\n(", "should run"),
        ("oracle.py", "\n1 / 0", "fails at line 2: ZeroDivisionError"),
        ("oracle.py", ORACLE.replace("rng.", "__import__('random')."), "other cases each time"),
        ("oracle.py", ORACLE.replace("Returns(len", "(len"), "must give a Returns"),
        ("answers/wrong_2.py", RIGHT, "must be named"),
        ("starter.py", RIGHT, "should catch it"),
        ("cases.yml", CASE % "call: {numbers: [2, 1]}, returns: 4", "disagrees"),
    ],
)
def test_a_flaw_in_a_lab_is_found(straggler, lab, name, content, words):
    (lab / name).write_text(content)
    done = straggler("audit", "--json", labs=lab.parent)
    assert done.code == 1
    assert any(words in line["message"] for line in done.json if line["verdict"] == "fail")


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("call: {numbers: []}", "line 2, cases.0: each `run` or `call` needs"),
        ("call: {numbers: []}, retruns: 0", "line 4, cases.0.steps.0.retruns"),
        ("call: [", "this is not valid YAML"),
    ],
)
def test_a_mistake_in_the_cases_is_given_with_its_line(straggler, lab, step, words):
    (lab / "cases.yml").write_text(CASE % step)
    done = straggler("audit", labs=lab.parent)
    assert done.code == 2
    assert words in done.err
