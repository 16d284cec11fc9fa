#!/usr/bin/env python3
"""Posts SQLite's sqlite3.c, then posts it again with one function changed at a time.

Fails if an object differs from that of `gimlet-cc`, which reuses nothing.
"""

import argparse
import base64
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from service import RELEASE_PROGRAM, serve

# A leaf that is inlined widely, a function with many callers, one with few, and the largest.
FUNCTIONS = "sqlite3Strlen30,sqlite3DbFree,sqlite3_complete,sqlite3VdbeExec"


def edited(source: bytes, function: str) -> bytes:
    """The source with a new statement at the start of a function.

    It adds no line: that would change every later function that uses `__LINE__`.
    """
    definition = re.search(rb"^\w[^\n;(]*\b%b\([^;{]*\)\s*\{" % function.encode(), source, re.MULTILINE)
    if not definition:
        sys.exit(f"{function} is not defined")
    return source[: definition.end()] + b" volatile int edit = 1;" + source[definition.end() :]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="sqlite3.c")
    parser.add_argument("--gimlet", type=Path, default=RELEASE_PROGRAM)
    parser.add_argument("--flags", default="-O2")
    parser.add_argument("--functions", default=FUNCTIONS, help="which to change, in turn")
    arguments = parser.parse_args()

    source = arguments.source.read_bytes()
    differences = 0
    with serve(arguments.gimlet) as service, tempfile.TemporaryDirectory() as folder:
        query = {"options": arguments.flags, "outputs": "object,timings", "folder": folder}
        for function in [None, *arguments.functions.split(",")]:
            source = edited(source, function) if function else source
            connection = service.connect()
            start = time.perf_counter()
            connection.request("POST", f"/v1/compile?{urlencode(query)}", source)
            body = connection.getresponse().read()
            seconds = time.perf_counter() - start
            answer = json.loads(body)
            if not answer.get("ok"):
                sys.exit(f"not compiled: {body[:500]!r}")

            Path(folder, "main.c").write_bytes(source)
            command = [arguments.gimlet.resolve().with_name("gimlet-cc"), *arguments.flags.split()]
            subprocess.run([*command, "-w", "-c", "main.c"], cwd=folder, check=True)
            ours = base64.b64decode(answer["object"]["base64"])
            is_same = ours == Path(folder, "main.o").read_bytes()
            differences += not is_same
            [counts] = (timing for timing in answer["timings"] if "reused" in timing)
            print(
                f"{function or 'cold':18}{seconds:6.2f} s {counts['compiled']:6} compiled"
                f"{counts['reused']:6} reused   {'same' if is_same else 'DIFFERENT'} bytes",
                flush=True,
            )
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
