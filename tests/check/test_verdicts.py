"""Projects whose true verdicts are known."""

import shutil

import pytest

from tests.check.conftest import PROJECTS, ROOT, by_name, check


def assert_verdicts(done, right, wrong):
    models = by_name(done)
    assert {name: model["verdict"] for name, model in models.items()} == {
        **dict.fromkeys(right, "pass"),
        **dict.fromkeys(wrong, "fail"),
    }
    for name in wrong:
        found = models[name]["counterexample"]
        assert (name, found["runs"] <= 3, found["changes"] <= 4) == (name, True, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("project", "model"), [("sessions", "sessions"), ("revenue", "monthly"), ("shop", "orders")]
)
def test_a_project_with_no_promises_file(project, model):
    right, wrong = f"{model}_right", f"{model}_wrong"
    done = check(PROJECTS / project, "--json", "--histories", 60, "--select", right, wrong)
    assert_verdicts(done, [right], [wrong])


@pytest.mark.slow
def test_faults_that_need_an_old_row_or_a_wait_and_the_lines_that_rule_them_out(tmp_path):
    promises = tmp_path / "promises.yml"
    promises.write_text("models: {recent_orders: {runs: daily, overnight: true}}")
    names = ["paid_orders", "payments_by_id", "hidden_orders", "recent_orders"]
    arguments = (PROJECTS / "shop", "--json", "--promises", promises, "--select")
    done = check(*arguments, *names)
    assert_verdicts(done, [], names)
    offered = {
        name: [ability["off"] for ability in model["counterexample"]["abilities"]]
        for name, model in by_name(done).items()
    }
    assert "after_parent: false" in offered["paid_orders"]
    assert offered["payments_by_id"] == ["arrival: id"]
    assert "runs: daily, overnight: false" in offered["recent_orders"]

    promises.write_text(
        "inputs: {raw_payments: {after_parent: false, arrival: id}}\n"
        "models: {recent_orders: {runs: daily}}"
    )
    names.remove("hidden_orders")
    assert_verdicts(check(*arguments, *names, "--histories", 100), names, [])


@pytest.mark.slow
def test_the_zoo():
    faults = [folder.name for folder in (PROJECTS / "zoo" / "models").iterdir()]
    assert len(faults) == 18
    done = check(PROJECTS / "zoo", "--json", "--histories", 100)
    assert_verdicts(
        done, [f"{each}_fixed" for each in faults], [f"{each}_buggy" for each in faults]
    )


@pytest.mark.slow
def test_the_packages_strategies_pass_under_their_widest_promises():
    done = check(PROJECTS / "strategies", "--json")
    assert_verdicts(done, ["merged", "overwritten"], [])
    for model in by_name(done).values():
        assert {"NULLs", "tombstones", "versions out of order"} <= model["covered"].keys()


@pytest.mark.slow
def test_the_warehouse_passes():
    models = ["movements", "daily_positions"]
    done = check(ROOT / "dbt_project", "--json", "--histories", 100, "--select", *models)
    assert_verdicts(done, models, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "old", "new"),
    [
        (
            "movements",
            "'delivered_at') }}\n",
            "'delivered_at') }} {% if is_incremental() %} and not is_deleted {% endif %}\n",
        ),
        (
            "daily_positions",
            "declared=\"select business_date from {{ ref('dirty_days') }}\"",
            "declared=\"select business_date from {{ ref('movements') }} where not is_deleted"
            " and business_date in (select business_date from {{ ref('dirty_days') }})\"",
        ),
    ],
)
def test_a_fault_planted_in_the_warehouse_fails(tmp_path, model, old, new):
    leftovers = shutil.ignore_patterns("target", "logs", "*.duckdb")
    for folder in ("dbt_project", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=leftovers)
    path = tmp_path / "dbt_project" / "models" / "close" / f"{model}.sql"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    assert_verdicts(check(tmp_path / "dbt_project", "--json", "--select", model), [], [model])
