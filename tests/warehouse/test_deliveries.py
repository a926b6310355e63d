"""Files that are damaged, reshaped, backdated or replaced."""

import os

import pytest

CLOSED = {8: 10, 9: 20, 10: 30}


def blank_pages(content):
    footer = int.from_bytes(content[-8:-4], "little") + 8
    return content[:4] + bytes(len(content) - footer - 4) + content[-footer:]


def assert_refused_by_name(warehouse, path, words):
    before = warehouse.tables()
    messages = warehouse.refused_close()
    assert f"{path.name} {words}" in messages
    assert warehouse.tables() == before


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda content: content[: len(content) // 2], id="truncated"),
        pytest.param(lambda content: b"", id="empty"),
        pytest.param(lambda content: content[:-200] + b"\xff" * 192 + content[-8:], id="footer"),
        pytest.param(blank_pages, id="pages"),
    ],
)
def test_a_damaged_file_stops_the_build(running, damage):
    running.deliver(11, (4, 1, 11, 40, 11))
    path = running.deliver(12, (5, 1, 12, 50, 12))
    path.write_bytes(damage(path.read_bytes()))

    assert_refused_by_name(running, path, "is corrupt or truncated")


@pytest.mark.parametrize(
    ("select", "words"),
    [
        ("* exclude (portfolio)", "has no column portfolio"),
        ("* replace (amount::double as amount)", "has amount as double, not decimal(18,2)"),
        ("* replace (null::timestamp as delivered_at)", "has a NULL delivered_at in 1 row(s)"),
        ("* replace (null::decimal(18,2) as amount)", "has a NULL amount in 1 row(s)"),
    ],
)
def test_a_file_of_the_wrong_shape_stops_the_build(running, select, words):
    path = running.deliver(11, (4, 1, 11, 40, 11), select=select)

    assert_refused_by_name(running, path, words)


def test_no_files_is_an_error(warehouse):
    assert "No delivery matches" in warehouse.refused_close()


def test_extra_columns_another_order_and_no_rows_are_accepted(running):
    running.deliver(
        11, (4, 1, 11, 40, 11), name="0 d'abord [1]", select="1 as x, amount, * exclude (amount)"
    )
    running.deliver(12)

    running.close()

    assert running.totals() == CLOSED | {11: 40}


def test_a_second_file_with_the_watermark_stamp_is_merged(running):
    running.deliver(10, (4, 1, 10, 40, 10), name="again")

    running.close(lookback=0)

    assert running.totals() == CLOSED | {10: 70}


def test_a_file_that_turns_up_behind_the_watermark_is_not_lost(running):
    running.deliver(2, (4, 1, 2, 40, 2))
    running.deliver(8, (5, 1, 8, 50, 8))

    running.refused_close()
    assert running.sql("select movement_id from stragglers") == [(4,)]
    running.close(backfill_from="2026-03-02")

    assert running.totals() == CLOSED | {2: 40, 8: 60}


def test_an_old_file_replaced_by_one_of_the_same_length_is_read_again(running):
    running.deliver(9, (1, 2, 8, 11, 9))

    assert "backfill_from: 2026-03-09" in running.refused_close(lookback=0)
    running.close()

    assert running.totals() == CLOSED | {8: 11}


def test_a_changed_copy_beyond_the_lookback_is_not_ignored(running):
    running.deliver(11, (1, 1, 8, 99, 8))

    assert "1 row(s)" in running.refused_close(lookback=0)
    assert "movement_id = 1, version = 1" in running.refused_close(backfill_from="2026-03-08")


def test_the_daily_build_leaves_old_deliveries_unread_and_the_audit_does_not(warehouse):
    warehouse.use_sample().close(as_of="2026-03-29")
    expected = warehouse.expected_rows()
    # Any read of these files' rows now fails, while their size and time say that nothing changed.
    for path in sorted(warehouse.deliveries.iterdir())[:24]:
        stamps = path.stat()
        path.write_bytes(blank_pages(path.read_bytes()))
        os.utime(path, ns=(stamps.st_atime_ns, stamps.st_mtime_ns))

    warehouse.dbt("build")

    assert warehouse.business_rows() == expected
    audit = warehouse.attempt("build --selector audit")
    assert audit.statuses["movements_match_all_deliveries"] == "error"
