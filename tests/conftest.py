import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from straggler.cli.invocation import Invocation
from straggler.cli.main import run
from straggler.drivers.pool import Pool

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

TINY_COURSE = Path(__file__).parent / "tiny_course"


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="module")
def pool():
    with Pool() as pool:
        yield pool


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "mes données"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def straggler(home):
    """Runs the command line in this process, on the tiny course unless told otherwise."""

    def command(*arguments, labs=TINY_COURSE):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            code = run([str(each) for each in arguments], Invocation("straggler", home, labs))
        return Finished(code, out.getvalue(), err.getvalue())

    return command
