import pytest

from tests.conftest import TINY_COURSE

RIGHT = "def total(numbers):\n    return sum(numbers)\n"


@pytest.fixture
def answer(straggler, home):
    straggler("lesson", "total")
    return home / "exercises" / "total.py"


def status(straggler):
    return straggler("list", "--json").json[0]["status"]


def test_list_gives_the_labs_in_order_and_writes_nothing(straggler, home):
    assert straggler("list", "--json").json[0] == {
        "id": "total",
        "track": "tiny",
        "title": "Add up numbers",
        "extra": None,
        "status": "new",
    }
    assert not list(home.iterdir())


def test_a_pass_lasts_until_the_answer_is_edited(straggler, answer):
    answer.write_text(RIGHT)
    assert status(straggler) == "started"
    straggler("--practice", "total")
    assert status(straggler) == "passed"
    answer.write_text(RIGHT + "# more\n")
    assert status(straggler) == "started"


def test_grading_another_file_is_not_progress(straggler, answer):
    answer.write_text("# mine")
    straggler("--practice", "total", "--file", TINY_COURSE / "total" / "solution.py")
    assert status(straggler) == "started"


def test_a_lesson_names_the_command_as_it_was_typed(straggler):
    assert "`straggler --practice total`" in straggler("lesson", "total").out


def test_hints_come_one_at_a_time(straggler):
    first, second, third = (straggler("hint", "total").out for _ in range(3))
    assert "Look at every number." in first
    assert "Use sum." not in first
    assert "Use sum." in second
    assert third == second


def test_a_piped_solution_is_the_file_and_leaves_the_answer_alone(straggler, answer):
    answer.write_text("mine")
    assert straggler("solution", "total").out == RIGHT
    assert answer.read_text() == "mine"


def test_every_reset_keeps_its_own_backup(straggler, answer):
    for attempt in (b"first\r\n\xe9", b"second"):
        answer.write_bytes(attempt)
        assert "backups" in straggler("reset", "total").out
    assert answer.read_bytes() == (TINY_COURSE / "total" / "starter.py").read_bytes()
    backups = {path.read_bytes() for path in answer.parent.glob("backups/*")}
    assert backups == {b"first\r\n\xe9", b"second"}


def test_a_reset_that_cannot_keep_a_backup_changes_nothing(straggler, answer):
    answer.write_text("mine")
    (answer.parent / "backups").write_text("a file is in the way")
    assert straggler("reset", "total").code == 2
    assert answer.read_text() == "mine"
