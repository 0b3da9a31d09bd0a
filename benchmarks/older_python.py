"""Times fastapriori under Python 3.13, the last that it has a build for."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks import contenders
from benchmarks.harness import Timing, measure

PYTHON = Path(".venv/fastapriori/bin/python")


def fastapriori(table: Path, min_count: int) -> Timing:
    command = [PYTHON, "-m", __name__, table, str(min_count)]
    seconds, megabytes, digest = json.loads(subprocess.check_output(command))
    return Timing(seconds, megabytes, tuple(digest))


if __name__ == "__main__":
    timing = measure(contenders.fastapriori, Path(sys.argv[1]), min_count=int(sys.argv[2]))
    print(json.dumps([timing.seconds, timing.megabytes, timing.digest]))
