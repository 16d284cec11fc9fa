#!/usr/bin/env python3
"""Compiles units that grow in one direction each, at a usual size and at ten times that.

Fails if the larger takes more than 13 times the CPU time or the peak memory of the smaller.
`--keep` saves the sources, so that `-ftime-report` can show which pass is at fault.
Needs GNU `time`.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from service import RELEASE_PROGRAM


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(f"{line(n)}\n" for n in range(count))


def function(body: str) -> str:
    return f"int g(int);\nint f(int x, int *p) {{\n{body}return x;\n}}\n"


def functions(count: int) -> str:
    return "int f0(int x, int *p);\n" + lines(
        count,
        lambda n: f"int f{n + 1}(int x, int *p) {{ for (int i = 0; i < x; i++) p[i] += {n}; "
        f"return x > {n} ? f{n // 2}(x - 1, p) : *p; }}",
    )


def blocks(count: int) -> str:
    return function(lines(count, lambda n: f"if (p[{n}] > x) x += g({n}); else p[{n + 1}] = x;"))


def loops(count: int) -> str:
    return function(lines(count, lambda n: f"for (int i = 0; i < p[{n}]; i++) x += p[i] ^ {n};"))


def else_ifs(count: int) -> str:
    return function(lines(count, lambda n: f"if (p[{n % 7}] == {n}) x = g({n}); else") + "x++;\n")


def statements(count: int) -> str:
    return function(lines(count, lambda n: f"p[{n}] = x; x = x * 3 + p[{n * 7 % count}];"))


def variables(count: int) -> str:
    """All are live at once, across calls and branches."""
    declare = lines(count, lambda n: f"int v{n} = g({n});")
    return function(declare + lines(count, lambda n: f"if (g(x)) x += v{n};"))


def inlined_calls(count: int) -> str:
    helper = "static inline int clamp(int x, int top) { return x < 0 ? 0 : x > top ? top : x; }\n"
    return helper + function(lines(count, lambda n: f"x += clamp(p[{n}], {n});"))


def cases(count: int) -> str:
    arms = lines(count, lambda n: f"case {n + n // 50 * 1000}: x += g({n}); break;")
    return function(f"while (*p) switch (*p++) {{\n{arms}}}\n")


def terms(count: int) -> str:
    return function("x = x\n" + lines(count, lambda n: f"+ p[{n}]") + ";\n")


def macro_depth(count: int) -> str:
    chain = "#define M0(x) x\n" + lines(count, lambda n: f"#define M{n + 1}(x) M{n}(x)")
    return chain + function(lines(50, lambda n: f"x += M{count}({n});"))


def initializer(count: int) -> str:
    return "int table[] = {\n" + lines(count, lambda n: f"{n * 7919 % 65536},") + "};\n"


def pointers(count: int) -> str:
    entries = lines(count, lambda n: f'{{ "name{n}", &v{n} }},')
    globals_ = lines(count, lambda n: f"int v{n};")
    return f"{globals_}struct {{ char *name; int *value; }} table[] = {{\n{entries}}};\n"


def live_across_calls(count: int) -> str:
    made = lines(count, lambda n: f"int v{n} = g({n}); if (v{n} < 0) g(x);")
    return function(made + lines(count, lambda n: f"g(v{n});"))


def cleanups(count: int) -> str:
    def guarded(n: int) -> str:
        return f"__attribute__((cleanup(drop))) int v{n} = g({n}); if (!v{n}) return {n};"

    return "void drop(int *);\n" + function(lines(count, guarded))


def scoped_buffers(count: int) -> str:
    return "void use(char *);\n" + function(lines(count, lambda n: f"{{ char b[{64 + n % 9}]; use(b); }}"))


def call_chain(count: int) -> str:
    def link(n: int) -> str:
        return f"static int f{n + 1}(int x) {{ if (x & {n}) n++; return f{n}(x + 1) + 1; }}"

    first = "int n;\nstatic int f0(int x) { return n + x; }\n"
    return first + lines(count, link) + function(f"x = f{count}(x);\n")


def wrappers(count: int) -> str:
    chain = lines(count, lambda n: f"static int f{n + 1}(int x) {{ return f{n}(x + 1); }}")
    return "int f0(int);\n" + chain + function(f"x = f{count}(x);\n")


def shared_exit(count: int) -> str:
    """The `goto out` idiom. Each way out sets each variable, so `count` is their product."""
    width = round(count**0.5)
    declare = lines(width, lambda n: f"int v{n} = 0;")
    acquire = lines(width, lambda n: f"v{n} = g({n}); if (!v{n}) goto out;")
    return function(f"{declare}{acquire}out:\n" + lines(width, lambda n: f"if (v{n}) g(v{n});"))


def embedded(count: int) -> str:
    return f'unsigned char data[] = {{\n#embed "/proc/self/exe" limit({count})\n}};\n'


USUAL_SIZES: dict[Callable[[int], str], int] = {
    functions: 1000,
    blocks: 1000,
    loops: 300,
    else_ifs: 500,
    statements: 2000,
    variables: 500,
    inlined_calls: 500,
    cases: 1000,
    terms: 500,
    macro_depth: 500,
    initializer: 100_000,
    pointers: 5000,
    live_across_calls: 300,
    cleanups: 300,
    scoped_buffers: 500,
    call_chain: 1000,
    wrappers: 1000,
    shared_exit: 16_000,
    embedded: 1_000_000,
}


def measure(command: list[str]) -> tuple[float, float]:
    """CPU time in milliseconds, and peak memory in MiB, on one thread."""
    with tempfile.NamedTemporaryFile("r") as peak:
        # Started from here, its peak would be at least that of this script.
        timed = ["time", "--format=%M", f"--output={peak.name}", *command]
        process = subprocess.Popen(timed, env=os.environ | {"RAYON_NUM_THREADS": "1"})
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(command)}")
        return 1000 * (usage.ru_utime + usage.ru_stime), int(peak.read()) / 1024


def medians(commands: list[list[str]], runs: int) -> list[list[float]]:
    """Runs them in turn, so that a change in the machine's speed falls on all alike."""
    rounds = [[measure(command) for command in commands] for _ in range(runs)]
    return [
        [statistics.median(figures) for figures in zip(*samples, strict=True)]
        for samples in zip(*rounds, strict=True)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cc", type=Path, default=RELEASE_PROGRAM.with_name("gimlet-cc"))
    parser.add_argument("--flags", action="append", help="default: -O0, -O2 and '-O2 -g'")
    parser.add_argument("--only", help="directions, separated by commas")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--at-most", type=float, default=13)
    parser.add_argument("--keep", type=Path, help="a folder for the sources")
    arguments = parser.parse_args()

    worst = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for make, usual in USUAL_SIZES.items():
            if arguments.only and make.__name__ not in arguments.only.split(","):
                continue
            paths = {size: folder / f"{make.__name__}-{size}.c" for size in (usual, 10 * usual)}
            for size, path in paths.items():
                path.write_text(make(size))
            for flags in arguments.flags or ["-O0", "-O2", "-O2 -g"]:
                command = [str(arguments.cc), *flags.split(), "-c", "-o", f"{scratch}/unit.o"]
                small, large = medians([[*command, str(it)] for it in paths.values()], arguments.runs)
                time, memory = (after / before for before, after in zip(small, large, strict=True))
                worst = max(worst, time, memory)
                print(
                    f"{make.__name__:18}{10 * usual:8} {flags:7}"
                    f"{large[0]:8.0f} ms {time:5.1f}x {large[1]:6.0f} MiB {memory:5.1f}x",
                    flush=True,
                )
    print(f"ten times the input takes at most {worst:.1f}x the time or memory")
    return int(worst > arguments.at_most)


if __name__ == "__main__":
    sys.exit(main())
