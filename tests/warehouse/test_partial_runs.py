"""No selection of models, in any order, may leave the next full build wrong."""

from datetime import datetime

CLOSED = {8: 10, 9: 20, 10: 30}


def test_days_touched_by_several_merges_are_all_published(running):
    running.deliver(11, (1, 2, 9, 10, 11))
    running.dbt("run --select +movements")
    running.deliver(20, (3, 2, 10, None, 20))
    running.dbt("run --select +movements")

    running.close()

    assert running.totals() == {9: 30}


def test_only_the_days_touched_are_written(running):
    running.sql("update daily_positions set net_amount = -1")
    running.deliver(11, (1, 2, 7, 10, 11), (3, 1, 10, 30, 10))

    running.close()

    assert running.totals() == {7: 10, 9: -1, 10: -1}


def test_an_old_list_of_stragglers_does_not_let_positions_through(running):
    running.deliver(11, (4, 1, 2, 40, 2))

    messages = running.refusal("run --select run_window movements daily_positions")

    assert "not been checked for stragglers" in messages
    assert "backfill_from: 2026-03-02" in running.refused_close()


def test_a_window_that_was_frozen_and_never_merged_moves_nothing(running):
    running.deliver(11, (4, 1, 8, 40, 8))
    running.deliver(20, (5, 1, 20, 50, 20))
    running.dbt("run --select run_window stragglers daily_positions")
    assert running.watermark() == datetime(2026, 3, 10, 18)

    running.close()

    assert running.totals() == CLOSED | {8: 50, 20: 50}


def test_the_merge_and_its_watermark_are_rolled_back_together(running):
    running.deliver(11, (4, 1, 11, 40, 11))
    running.dbt("run --select run_window")
    before = running.tables()

    messages = running.refusal("run --select movements", as_of="2026-03-10")

    assert "--select +movements" in messages
    assert running.tables() == before


def test_a_window_frozen_for_a_full_refresh_cannot_rewind_a_merge(running):
    running.dbt("run --select run_window --full-refresh", as_of="2026-03-09")

    assert "other vars or flags" in running.refusal("run --select movements", as_of="2026-03-09")


def test_refreshing_one_table_alone_keeps_all_history(running):
    running.deliver(20, (4, 1, 20, 40, 20))
    running.close()
    running.close()

    running.dbt("run --select daily_positions --full-refresh")
    assert running.business_rows() == running.expected_rows()
    running.dbt("run --select movements run_ledger dirty_days --full-refresh")
    assert running.business_rows() == running.expected_rows()
    assert running.sql("select max(run_number) from run_ledger") == [(4,)]


def test_rewinding_movements_clears_the_later_positions_and_can_be_resumed(running):
    running.dbt("run --select +movements --full-refresh", as_of="2026-03-09")

    running.close(as_of="2026-03-09")
    assert running.totals() == {8: 10}
    running.close()
    assert running.totals() == CLOSED


def test_an_empty_build_is_refused(running):
    before = running.business_rows()

    assert "--empty" in running.refusal("run --select run_window+ --empty")

    assert running.business_rows() == before


def test_the_audit_tests_of_a_selection_do_not_hide_the_repair(running):
    running.deliver(11, (4, 1, 2, 40, 2))

    assert "backfill_from: 2026-03-02" in running.refusal("build --select +daily_positions")
