import pytest


@pytest.fixture
def planned(warehouse):
    warehouse.dbt("build --select +restart_plan")
    return warehouse


def test_the_sample_jobs_are_planned_by_the_policy(planned):
    # Six units. The load and the risk extract fill them; publishing follows the load; at 35 the
    # report takes the four that are free; at 45 the notices go; the archive must wait until 75.
    assert set(planned.rows("restart_plan")) == {
        ("load-movements", 0, 20, True),
        ("risk-extract", 0, 45, True),
        ("publish-positions", 20, 35, True),
        ("regulatory-report", 35, 75, True),
        ("customer-notices", 45, 55, True),
        ("archive", 75, 135, False),
        ("rebuild-history", None, None, False),
    }


def test_no_jobs_is_an_empty_plan_and_two_capacities_are_refused(planned):
    planned.sql("delete from pending_jobs")
    planned.dbt("run --select restart_plan")
    assert not planned.rows("restart_plan")

    planned.sql("insert into capacity values (3)")
    assert "Leave exactly one" in planned.refusal("run --select restart_plan")
