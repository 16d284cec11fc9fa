#!/usr/bin/env python3
"""Times a request for the snippet, with every function changed, against `gcc -O2 -S` on it."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from service import RELEASE_PROGRAM, SNIPPET, edited_snippet, percentile, serve


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gimlet", type=Path, default=RELEASE_PROGRAM)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--at-least", type=float, default=0, help="fail below this ratio")
    arguments = parser.parse_args()

    ours: list[float] = []
    theirs: list[float] = []
    with serve(arguments.gimlet) as service, tempfile.TemporaryDirectory() as folder:
        connection = service.connect()
        path = Path(folder, "snippet.c")
        for run in range(arguments.runs):
            source = edited_snippet(SNIPPET.read_text(), run)
            path.write_text(source)

            start = time.perf_counter()
            connection.request("POST", "/v1/compile?options=-O2", source.encode())
            body = connection.getresponse().read()
            ours.append(time.perf_counter() - start)
            answer = json.loads(body)
            if not answer.get("ok") or answer["cached"]:
                sys.exit(f"not a fresh compilation: {body[:500]!r}")

            start = time.perf_counter()
            subprocess.run(["gcc", "-O2", "-S", path, "-o", os.devnull], check=True)
            theirs.append(time.perf_counter() - start)

    for name, times in (("request", ours), ("gcc -O2 -S", theirs)):
        median, slow = (1000 * percentile(times, percent) for percent in (50, 99))
        print(f"{name:12} median {median:6.2f} ms   p99 {slow:6.2f} ms")
    ratio = percentile(theirs, 50) / percentile(ours, 50)
    print(f"a request is {ratio:.1f}x as fast as gcc")
    return int(ratio < arguments.at_least)


if __name__ == "__main__":
    sys.exit(main())
