#!/usr/bin/env python3
"""Times a file with and without `-g`, in turn."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from service import RELEASE_PROGRAM


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return 1000 * (time.perf_counter() - start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--cc", type=Path, default=RELEASE_PROGRAM.with_name("gimlet-cc"))
    parser.add_argument("--runs", type=int, default=25)
    parser.add_argument("--at-most", type=float, default=1.3)
    arguments = parser.parse_args()

    worst = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        for level in ("-O0", "-O2"):
            plain = [str(arguments.cc), level, "-w", "-c", str(arguments.source)]
            plain += ["-o", f"{scratch}/unit.o"]
            rounds = [
                (milliseconds(plain), milliseconds([*plain, "-g"])) for _ in range(arguments.runs)
            ]
            without, with_g = map(statistics.median, zip(*rounds, strict=True))
            worst = max(worst, with_g / without)
            print(f"{level} {without:6.0f} ms, with -g {with_g:6.0f} ms: {with_g / without:.2f}x")
    return int(worst > arguments.at_most)


if __name__ == "__main__":
    sys.exit(main())
