"""Starts a service of its own on loopback for a benchmark, and talks to it."""

import contextlib
import http.client
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE_PROGRAM = ROOT / "target/release/gimlet"
SNIPPET = ROOT / "tests/yardstick/workloads/snippet.c"


@dataclass
class Service:
    pid: int
    port: int

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=180)

    def workers(self) -> list[int]:
        found = []
        for status in Path("/proc").glob("[0-9]*/status"):
            with contextlib.suppress(OSError):
                if f"\nPPid:\t{self.pid}\n" in status.read_text():
                    found.append(int(status.parent.name))
        return found


@contextlib.contextmanager
def serve(program: Path, *flags: str) -> Iterator[Service]:
    with tempfile.TemporaryDirectory() as store:
        command = [str(program), "serve", "--listen=127.0.0.1:0", f"--store={store}"]
        command += ["--log-level=warn", "--max-rate=0", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                yield Service(process.pid, int(process.stdout.readline().rsplit(":", 1)[1]))
            finally:
                process.terminate()


def edited_snippet(snippet: str, edit: int) -> str:
    """The snippet with a new statement at the start of each function."""
    lines = snippet.splitlines(keepends=True)
    return "".join(
        f"{line}    volatile int edit = {edit};\n"
        if line.endswith(") {\n") and not line[0].isspace()
        else line
        for line in lines
    )


def percentile(values: list[float], percent: int) -> float:
    return sorted(values)[min(len(values) - 1, len(values) * percent // 100)]
