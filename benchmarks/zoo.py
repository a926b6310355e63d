"""Runs `check` on the zoo of faulty models and their twins, on several seeds.

    python -m benchmarks.zoo [--seeds 5] [--histories 100]

Exits 1 if any verdict is false.
"""

import argparse
import json
import subprocess
import sys
from statistics import median

from benchmarks.commands import VERIFY, ZOO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--histories", default="100")
    options = parser.parse_args()

    untrue = 0
    for seed in range(options.seeds):
        command = [
            "check",
            str(ZOO),
            "--json",
            "--histories",
            options.histories,
            "--seed",
            str(seed),
        ]
        models = json.loads(subprocess.run([*VERIFY, *command], capture_output=True).stdout)[
            "models"
        ]
        caught = [m for m in models if m["name"].endswith("_buggy") and m["verdict"] == "fail"]
        passed = [m for m in models if m["name"].endswith("_fixed") and m["verdict"] == "pass"]
        wrong = [m["name"] for m in models if m not in caught and m not in passed]
        untrue += len(wrong) + (not caught)
        found_at = [m["histories"] for m in caught]
        runs, changes = (max(m["counterexample"][k] for m in caught) for k in ("runs", "changes"))
        print(
            f"seed {seed}: {len(caught)} faults caught, {len(passed)} twins passed; found after "
            f"{median(found_at):g} histories (median), {max(found_at)} at most; "
            f"at most {runs} runs and {changes} changes",
            *(f"\n  false verdict: {name}" for name in wrong),
            flush=True,
        )
    return int(untrue > 0)


if __name__ == "__main__":
    sys.exit(main())
