import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_grades_labs_from_an_empty_folder(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, ROOT], check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert "straggler/bundled/dbt_project/dbt_project.yml" in names
    assert any(name.startswith("straggler/bundled/data/") for name in names)
    assert not [name for name in names if "/target/" in name or name.endswith(".duckdb")]

    # The new environment borrows our dependencies, but not our editable copy of the project.
    environment = tmp_path / "environment"
    venv.create(environment)
    places = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    python = Path(places["scripts"], Path(sys.executable).name)
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
    ]
    subprocess.run([*install, wheel], check=True, capture_output=True)
    Path(places["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    empty = tmp_path / "empty"
    empty.mkdir()

    def straggler(*arguments):
        return subprocess.run(
            [Path(places["scripts"], "straggler"), *arguments],
            cwd=empty,
            env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
            capture_output=True,
        )

    assert b"straggler hint etl-late" in straggler("--practice", "etl-late").stdout
    assert "verify.py" not in (empty / "exercises" / "etl-late.py").read_text(encoding="utf-8")
    assert straggler("init", "workspace").returncode == 0
    assert (empty / "workspace" / "data" / "arrivals" / "payments.csv").exists()
    solution = straggler("solution", "etl-reconcile").stdout
    (empty / "exercises" / "etl-reconcile.sql").write_bytes(solution)
    done = straggler("--practice", "etl-reconcile", "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "pass")
