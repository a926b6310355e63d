"""The three clocks: what a run sees, what it merges, and what it refuses."""

from datetime import datetime

import pytest

CLOSED = {8: 10, 9: 20, 10: 30}


def test_the_first_build_loads_all_history_up_to_the_bound(warehouse):
    warehouse.deliver(20, (1, 1, 1, 10, 1))
    warehouse.deliver(21, (2, 1, 2, 20, 2))

    warehouse.close(as_of="2026-03-21T19:59:59+02:00")

    assert warehouse.totals() == {1: 10}


def test_the_lookback_includes_its_edge_and_ignores_the_business_date(running):
    running.deliver(11, (4, 1, 1, 40, 7), (5, 1, 11, 50, 6))

    assert "backfill_from: 2026-03-06" in running.refused_close()

    assert running.sql("select movement_id from movements where movement_id > 3") == [(4,)]
    assert running.sql("select movement_id from stragglers") == [(5,)]
    assert running.totals() == CLOSED


def test_a_straggler_blocks_every_build_until_it_is_repaired(running):
    running.deliver(11, (4, 1, 2, 40, 2), (1, 2, 9, 10, 11))
    running.refused_close()
    running.deliver(20, (5, 1, 20, 50, 20))
    running.refused_close()
    assert "backfill_from: 2026-03-02" in running.refused_close(backfill_from="2026-03-03")
    assert running.totals() == CLOSED

    running.close(backfill_from="2026-03-02")

    assert running.totals() == {2: 40, 9: 30, 10: 30, 20: 50}
    assert running.sql("select run_number, mode from run_ledger where event = 'published'") == [
        (1, "full"),
        (5, "backfill"),
    ]


def test_skipped_days_widen_nothing_and_lose_nothing(running):
    running.deliver(11, (4, 1, 8, 40, 8))
    running.deliver(25, (3, 2, 10, None, 25))

    running.close(lookback="48h")

    assert running.totals() == {8: 50, 9: 20}
    assert running.sql(
        "select lookback_hours, window_start, watermark from run_ledger"
        " where run_number = 2 and event = 'merged'"
    ) == [(48, datetime(2026, 3, 8, 18), datetime(2026, 3, 25, 18))]


def test_a_bound_in_the_future_does_not_skip_what_is_still_to_come(running):
    running.close(as_of="2099-01-01")
    running.deliver(11, (4, 1, 11, 40, 11))

    running.close()

    assert running.totals() == CLOSED | {11: 40}


def test_a_backfill_of_old_dates_keeps_newer_state_and_the_watermark(running):
    running.deliver(11, (1, 2, 8, 11, 11))
    running.close()

    running.close(backfill_from="2026-03-01", as_of="2026-03-09")

    assert running.totals() == CLOSED | {8: 11}
    assert running.watermark() == datetime(2026, 3, 11, 18)


def test_a_backfill_that_stops_short_of_a_straggler_does_not_publish(running):
    running.deliver(11, (4, 1, 2, 40, 2))
    running.refused_close()

    assert "1 row(s)" in running.refused_close(backfill_from="2026-03-01", as_of="2026-03-10")


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"lookback": -1}, "never negative"),
        ({"lookback": "3 weeks"}, "write it as 3d or 72h"),
        ({"as_of": "2026-03-10 17:59"}, "behind the watermark (2026-03-10 18:00:00)"),
        ({"as_of": "2026-02-30"}, "not a date or a time"),
        ({"backfill_from": "2026-03-01' or true --"}, "not a date or a time"),
        ({"backfill_from": "2026-04-01"}, "after the upper bound"),
    ],
)
def test_bad_vars_are_refused_before_anything_is_written(running, variables, words):
    running.deliver(11, (4, 1, 11, 40, 11))
    before = running.tables()

    assert words in running.refused_close(**variables)

    assert running.tables() == before


def test_losing_the_newest_delivery_is_refused(running):
    (running.deliveries / "2026-03-10.parquet").unlink()

    assert "newest delivery is behind the watermark" in running.refused_close()
