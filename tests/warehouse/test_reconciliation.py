import shutil

import pytest


@pytest.fixture(scope="module")
def closed_month(new_warehouse):
    warehouse = new_warehouse().use_sample()
    warehouse.close(as_of="2026-03-30")
    return warehouse


@pytest.fixture
def month(closed_month, warehouse):
    shutil.copytree(closed_month.database.parent, warehouse.database.parent, dirs_exist_ok=True)
    return warehouse


def test_each_kind_of_difference_is_named_and_fails_the_build(month):
    month.sql(
        """delete from movements where movement_id = 1;
        update movements set portfolio = 'cards' where movement_id = 2;
        insert into movements from movements where movement_id = 3;
        update movements set amount = amount + 1 where movement_id = 4;
        update movements set is_deleted = false where movement_id = 5;
        update movements set amount = amount - 1 where movement_id = 6"""
    )

    outcome = month.attempt("build --select reconciliation")

    assert outcome.statuses["warehouse_matches_the_approved_snapshot"] == "fail"
    assert dict(month.sql("select movement_id, problem from reconciliation")) == {
        1: "missing",
        2: "mismatched",
        3: "duplicated",
        4: "mismatched",
        5: "unexpected",
        6: "mismatched",
    }


def test_having_no_snapshot_yet_is_a_warning(month):
    for path in sorted((month.data / "approved").iterdir())[:-1]:
        path.unlink()

    outcome = month.dbt("build --select reconciliation")

    assert outcome.statuses["a_snapshot_was_compared"] == "warn"


def test_the_audit_finds_positions_that_were_edited(month):
    month.sql("update daily_positions set net_amount = 0 where business_date = '2026-03-02'")

    statuses = month.attempt("build --selector audit").statuses

    assert [name for name in statuses if statuses[name] != "pass"] == [
        "positions_match_all_movements"
    ]
