"""The bundled labs, each through `audit`."""

import ast

import pytest

from straggler.course.audit import audit
from straggler.course.catalog import Catalog
from straggler.drivers.pool import Pool

LABS = Catalog().all()
LEAST_GENERATED = {
    ("function", ".py"): 200,
    ("dbt", ".sql"): 60,
    ("airflow", ".py"): 2,
    ("spark", ".py"): 2,
}
each_lab = pytest.mark.parametrize(
    "lab",
    [
        pytest.param(lab, id=lab.id, marks=[pytest.mark.extra] * bool(lab.spec.extra))
        for lab in LABS
    ],
)


@pytest.fixture(scope="module")
def pool():
    """One worker, since the rest of the tests are using the other core."""
    with Pool(1, trusted=True) as pool:
        yield pool


@each_lab
def test_the_audit_holds(lab, pool):
    assert [line for line in audit(lab, pool) if line.verdict != "pass"] == []


@each_lab
def test_a_lab_is_complete(lab):
    assert len(list(lab.folder.glob("answers/wrong-*"))) >= 5
    assert len(list(lab.folder.glob("answers/right-*"))) >= 2
    assert len(lab.spec.hints) >= 3
    assert len(lab.spec.ideas) >= 2
    assert lab.spec.stretch
    assert f"--practice {lab.id}" in lab.lesson.read_text(encoding="utf-8")
    least = LEAST_GENERATED.get((lab.spec.driver, lab.suffix), 30)
    assert lab.spec.generated >= least


@pytest.mark.parametrize("lab", LABS, ids=lambda lab: lab.id)
def test_an_oracle_imports_only_core_and_search(lab):
    nodes = list(ast.walk(ast.parse((lab.folder / "oracle.py").read_bytes())))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    ]
    ours = {tuple(name.split(".")[:2]) for name in modules if name.startswith("straggler")}
    assert ours <= {("straggler", "core"), ("straggler", "search")}
